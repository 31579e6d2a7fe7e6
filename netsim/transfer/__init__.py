"""Transfer of beam-selection models between similar sites."""
