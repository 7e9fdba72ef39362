# What .ci/run and bindings/test share.

# Installers take turns, since .ci/run has two steps going at once.
alone() {
    flock --close "${TMPDIR:-/tmp}/wayfare-install.lock" "$@"
}

apt_install() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    alone apt-get update -qq
    DEBIAN_FRONTEND=noninteractive alone apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Fails if a file that is made from the source is out of date.
generated() {
    linted cargo run --manifest-path tools/Cargo.toml --locked --quiet -- --check "$@"
}

# Runs a build with clippy as the compiler of the workspace's own crates and with warnings denied. That is
# `cargo clippy -- -D warnings` without its second pass over all dependencies.
linted() {
    RUSTC_WORKSPACE_WRAPPER=$(command -v clippy-driver) CLIPPY_ARGS=-Dwarnings "$@"
}
