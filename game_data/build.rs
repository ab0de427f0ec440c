fn main() {
    // `include_dir!` cannot tell cargo about files that are added.
    println!("cargo::rerun-if-changed=.");
}
