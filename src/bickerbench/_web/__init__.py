"""The web app: pages rendered on the server, and the JSON API that their scripts call."""
