//! Level files in, and meshes and pictures out.
