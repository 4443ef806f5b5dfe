"""The application: settings, use cases, background jobs, and the Discord and command-line front ends."""
