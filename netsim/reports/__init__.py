"""Tables, figures and the page. Those of a run are made from its records alone."""
