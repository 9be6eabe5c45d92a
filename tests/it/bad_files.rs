//! A file that cannot be checked gets a message, and the run goes on.

use retainlint::project::disk::SOURCE_LIMIT;

use crate::sandbox::{CART_M, Sandbox};

#[track_caller]
fn assert_skipped(sandbox: &Sandbox, message: &str) {
    sandbox.run("check --format concise").exits(1).says("Cart.m:5:10: error[block-cycle]").says(message);
    sandbox.run("check --ignore all").exits(1);
    let sarif = sandbox.run("check --format sarif").says(message).json();
    assert_eq!(sarif["runs"][0]["invocations"][0]["executionSuccessful"], true);
}

#[test]
fn what_no_compiler_would_take() {
    for (content, message) in [
        (&b"\xff\xfe@\0e\0"[..], "Bad.m: error: not checked: it is UTF-16"),
        (b"\xfe\xff\0@\0e", "it is UTF-16"),
        (b"\x7fELF\x02\x01\0\0", "it is binary"),
        (
            b"int a;\r<<<<<<< HEAD\r=======\r>>>>>>> topic\r",
            "Bad.m:2:1: error: not checked: it has merge-conflict markers",
        ),
    ] {
        assert_skipped(Sandbox::with_cart().write("Bad.m", content), message);
    }
}

#[test]
fn a_file_over_the_limit() {
    let sandbox = Sandbox::with_cart();
    std::fs::File::create(sandbox.root.join("Huge.m")).unwrap().set_len(SOURCE_LIMIT + 1).unwrap();
    assert_skipped(&sandbox, "larger than the limit of 32 MiB");
}

#[test]
fn a_fifo_is_never_opened() {
    let sandbox = Sandbox::with_cart();
    let mut mkfifo = std::process::Command::new("mkfifo");
    assert!(mkfifo.args(["x.m", "compile_commands.json"]).current_dir(&sandbox.root).status().unwrap().success());
    assert_skipped(&sandbox, "x.m: error: cannot read it: it is not a regular file");
    sandbox.run("check x.m").exits(1);
}

#[test]
fn a_symlink_to_itself() {
    let sandbox = Sandbox::with_cart();
    std::os::unix::fs::symlink("Loop.m", sandbox.root.join("Loop.m")).unwrap();
    assert_skipped(&sandbox, "Loop.m: error: cannot read it: Too many levels of symbolic links");
}

#[test]
fn one_that_is_only_indexed_is_a_warning_and_an_excluded_one_is_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("Wide.h", b"\xff\xfe").write("Fine.m", "@implementation Fine\n@end\n");
    sandbox.run("check Fine.m").exits(0).says("Wide.h: warning: ");
    sandbox.write("retainlint.toml", "exclude = ['Wide.h']").run("check --strict").exits(0);
}

#[test]
fn line_endings_a_bom_and_other_encodings_move_no_finding() {
    let (first_line, rest) = CART_M.split_once('\n').unwrap();
    for content in [
        CART_M.replace('\n', "\r\n").into_bytes(),
        CART_M.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{}", CART_M.trim_end()).into_bytes(),
        [first_line.as_bytes(), b" // \xd6\xd0\xce\xc4\n", rest.as_bytes()].concat(),
    ] {
        Sandbox::with_cart()
            .write("Cart.m", content)
            .run("check")
            .exits(1)
            .says("[Cart.m:5:10]")
            .says("5 │         [self");
    }
}
