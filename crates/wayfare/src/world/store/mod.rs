//! Worlds and single tiles as bytes.

mod items;
mod sections;
