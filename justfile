import 'templates/solder.just'

solder := "cargo run --quiet --"

# Run every test, the samples and the snapshots among them
test:
    cargo test --workspace

# Run the named benchmarks, or all of them
bench *names:
    cargo run --release -p solder-bench -- {{ names }}

# Install the last commit from a git URL and from its packages, and try both
installs:
    .ci/installs
