"""The one API under the command line and the web app. `bickerbench/__init__.py` names its public part."""
