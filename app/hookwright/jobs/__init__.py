"""Long work in a process of its own, as a stream of events that can be cancelled."""
