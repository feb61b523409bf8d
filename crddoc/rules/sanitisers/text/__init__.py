"""From English to steps: `doclist` finds lists, `phrases` cuts them up, `mentions` matches."""
