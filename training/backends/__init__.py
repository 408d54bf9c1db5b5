"""The code that runs a model. `protocol` says what a back end does, and `choice.open_backend` picks one."""
