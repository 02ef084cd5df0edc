"""The watcher: which repos are new on the Hub, and which runs they are owed."""
