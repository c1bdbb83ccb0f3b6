//! What every guard needs to know about the place it runs in.
