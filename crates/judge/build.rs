//! Compiles `src/forking/stub.rs` to the object file that forking programs are linked with.

use std::env;
use std::path::Path;
use std::process::Command;

const STUB: &str = "src/forking/stub.rs";
const STUB_TARGET: &str = "x86_64-unknown-linux-gnu";

fn main() {
    let variable = |name| env::var_os(name).expect("cargo sets it");
    println!("cargo::rerun-if-changed={STUB}");
    println!("cargo::rustc-check-cfg=cfg(forking)");
    if variable("TARGET") != STUB_TARGET {
        return;
    }
    let status = Command::new(variable("RUSTC"))
        .args([STUB, "--target", STUB_TARGET, "--edition=2024"])
        .args(["--crate-type=lib", "--emit=obj", "-O", "-Cpanic=abort"])
        .arg("-o")
        .arg(Path::new(&variable("OUT_DIR")).join("stub.o"))
        .status();
    assert!(status.is_ok_and(|status| status.success()), "{STUB} failed");
    println!("cargo::rustc-cfg=forking");
    println!("cargo::rustc-env=STUB_TARGET={STUB_TARGET}");
}
