"""What the workbench does to an unsaved hook set. The browser only holds it and asks."""
