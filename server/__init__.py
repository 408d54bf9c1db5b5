"""The loop: settings, store, rounds, scheduler, API, dashboard, CLI and simulation."""
