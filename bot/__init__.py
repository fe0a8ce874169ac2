"""The process: Bolt app, scheduler, command line and demo."""
