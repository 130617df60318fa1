"""Tables of photos: a format's module opens a `RawTable`, `plan` works out what it means, `cleaning` applies that."""
