//! A warden on its own, for callers that do not serve one from their own binary.

fn main() -> std::io::Result<()> {
    solder_judge::serve_as_warden()
}
