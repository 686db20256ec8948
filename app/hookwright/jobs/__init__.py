"""Long work, as streams of events that can be cancelled."""
