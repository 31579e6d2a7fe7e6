"""The built-in controllers. They use nothing that a plug-in could not."""
