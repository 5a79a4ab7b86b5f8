"""What every other package builds on: records, settings, protocols, plug-ins and errors."""
