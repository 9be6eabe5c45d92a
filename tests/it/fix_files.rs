//! What `--fix` and `--diff` do to files, also when writing goes wrong.

use std::fs;
use std::process::Stdio;

use retainlint::fix;
use retainlint::project::Request;
use retainlint::workspace::OpenProject;

use crate::sandbox::{CART_M, Sandbox, cycle};

const ROW_H: &str = "@interface Row : NSObject\n@property (readonly, strong) id owner;\n@end\n";
const ROW_M: &str = "#import \"Row.h\"\n@interface Row ()\n@property (strong) id owner;\n@end\n\
    @implementation Row\n@end\n@interface List : NSObject\n@property Row *row;\n@end\n\
    @implementation List\n- (void)fill { self.row.owner = self; }\n@end\n";

fn fixed_cart() -> String {
    CART_M
        .replace("    self.onChange", "    __weak typeof(self) weakSelf = self;\n    self.onChange")
        .replace("[self reload", "[weakSelf reload")
}

fn make_read_only(sandbox: &Sandbox, path: &str) {
    let mut permissions = fs::metadata(sandbox.root.join(path)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.root.join(path), permissions).unwrap();
}

#[test]
fn fix_edits_once_and_reports_what_is_left() {
    let sandbox = Sandbox::with_cart();
    sandbox.write("Row.h", ROW_H).write("Row.m", ROW_M);
    sandbox.run("check").exits(1).says("1 can be fixed with --fix, and 1 more with --unsafe-fixes.");
    sandbox.run("check --fix").exits(1).says("Fixed 1 finding in 1 file.").says("object-cycle");
    assert_eq!((sandbox.read("Cart.m"), sandbox.read("Row.m")), (fixed_cart(), ROW_M.to_owned()));
    sandbox.run("check --fix --unsafe-fixes").exits(0).says("Fixed 1 finding in 2 files.");
    assert_eq!(sandbox.read("Row.h"), ROW_H.replace("strong", "weak"));
    assert_eq!(sandbox.read("Row.m"), ROW_M.replace("strong", "weak"));
    sandbox.run("check --fix --unsafe-fixes").exits(0).says("Fixed 0 findings in 0 files.");
    assert_eq!(sandbox.read("Cart.m"), fixed_cart());
}

#[test]
fn diff_prints_a_patch_and_writes_nothing() {
    let sandbox = Sandbox::with_cart();
    let run = sandbox.run("check --diff");
    assert!(run.exits(1).stdout.starts_with("--- a/Cart.m\n+++ b/Cart.m\n@@ "), "{run:?}");
    run.says("\n+    __weak typeof(self) weakSelf = self;\n");
    assert_eq!(sandbox.read("Cart.m"), CART_M);
    sandbox.write("Cart.m", fixed_cart());
    assert_eq!(sandbox.run("check --diff").exits(0).stdout, "");
}

#[test]
fn options_that_make_no_sense_together_are_refused() {
    let sandbox = Sandbox::with_cart();
    for options in ["--unsafe-fixes", "--fix --diff", "--fix --stdin-filename Cart.m", "--diff --format json"] {
        sandbox.run(&format!("check {options}")).exits(2);
    }
    assert_eq!(sandbox.read("Cart.m"), CART_M);
}

#[test]
fn every_byte_outside_the_edits_is_kept() {
    let dressed = |text: &str| {
        [b"\xef\xbb\xbf// \xd6\xd0\xce\xc4\r\n", text.trim_end().replace('\n', "\r\n").as_bytes()].concat()
    };
    let sandbox = Sandbox::with_cart();
    sandbox.write("Cart.m", dressed(CART_M)).run("check --fix").exits(0);
    assert_eq!(fs::read(sandbox.root.join("Cart.m")).unwrap(), dressed(&fixed_cart()));
}

#[test]
fn dependencies_and_silenced_findings_are_left_alone() {
    let sandbox = Sandbox::new();
    let silenced = format!("// retainlint:disable block-cycle\n{}", cycle("Quiet"));
    sandbox.write("Pods/Lib/Lib.m", cycle("Lib")).write("Quiet.m", &silenced);
    sandbox.run("check --fix --unsafe-fixes . Pods/Lib/Lib.m").exits(1).says("Fixed 0 findings");
    assert_eq!((sandbox.read("Pods/Lib/Lib.m"), sandbox.read("Quiet.m")), (cycle("Lib"), silenced));
}

#[test]
fn a_read_only_file_stops_each_fix_that_needs_it_and_no_other() {
    let sandbox = Sandbox::with_cart();
    sandbox.write("Row.h", ROW_H).write("Row.m", ROW_M);
    make_read_only(&sandbox, "Row.h");
    sandbox.run("check --fix --unsafe-fixes").exits(1).says("not fixed: it is read-only").says("Fixed 1 finding");
    assert_eq!([sandbox.read("Row.h"), sandbox.read("Row.m"), sandbox.read("Cart.m")], [ROW_H, ROW_M, &fixed_cart()]);
}

#[test]
fn a_file_that_changed_since_it_was_read_is_refused() {
    let sandbox = Sandbox::with_cart();
    let mut projects = OpenProject::load(&Request { paths: vec![sandbox.root.clone()], ..Request::default() }).unwrap();
    let newer = format!("{CART_M}// saved meanwhile\n");
    sandbox.write("Cart.m", &newer);
    let outcome = fix::on_disk(&mut projects[0], false);
    assert_eq!(sandbox.read("Cart.m"), newer);
    assert_eq!(outcome.checked.problems[0].message, "not fixed: it has changed since it was read");
    assert!(outcome.checked.failed && outcome.fixed == 0);
}

#[test]
fn two_runs_at_once_leave_each_file_fixed_once() {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..20).map(|number| format!("Cart{number}")).collect();
    for name in &names {
        sandbox.write(format!("{name}.m"), cycle(name));
    }
    let runs = [(); 2].map(|()| sandbox.command("check --fix").stdout(Stdio::null()).spawn().unwrap());
    assert!(runs.map(|mut run| run.wait().unwrap().success()).iter().all(|&is_clean| is_clean));
    for name in &names {
        let tail = fixed_cart().replace("#import \"Cart.h\"", "").replace("Cart", name);
        assert!(sandbox.read(&format!("{name}.m")).ends_with(&tail));
    }
    assert_eq!(fs::read_dir(&sandbox.root).unwrap().count(), names.len());
}

mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;
    use crate::sandbox::Run;

    #[test]
    fn permissions_and_symlinks_are_kept() {
        let sandbox = Sandbox::with_cart();
        let (link, target) = (sandbox.root.join("Cart.m"), sandbox.root.join("Cart.txt"));
        fs::rename(&link, &target).unwrap();
        symlink(&target, &link).unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o740)).unwrap();
        sandbox.run("check --fix").exits(0);
        assert_eq!(sandbox.read("Cart.txt"), fixed_cart());
        assert!(link.is_symlink());
        assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o740);
    }

    #[test]
    fn extended_attributes_and_the_owner_are_kept() {
        let sandbox = Sandbox::with_cart();
        let path = sandbox.root.join("Cart.m");
        xattr::set(&path, "user.encoding", b"utf-8").unwrap();
        // Only root can give a file away. For anyone else the owner stays the same anyway.
        drop(chown(&path, Some(4321), Some(4322)));
        let owner = || fs::metadata(&path).map(|it| (it.uid(), it.gid())).unwrap();
        let before = owner();
        sandbox.run("check --fix").exits(0);
        assert_eq!((sandbox.read("Cart.m"), owner()), (fixed_cart(), before));
        assert_eq!(xattr::get(&path, "user.encoding").unwrap().unwrap(), b"utf-8");
    }

    #[test]
    fn a_file_with_hard_links_is_refused() {
        let sandbox = Sandbox::with_cart();
        fs::hard_link(sandbox.root.join("Cart.m"), sandbox.root.join("Twin.txt")).unwrap();
        sandbox.run("check --fix").exits(1).says("not fixed: it has hard links");
        assert_eq!([sandbox.read("Cart.m"), sandbox.read("Twin.txt")], [CART_M; 2]);
    }

    #[test]
    fn no_report_or_baseline_is_written_over_an_input() {
        let sandbox = Sandbox::with_cart();
        sandbox.run("check --write-baseline known.json").exits(0);
        sandbox.write("App.SWIFT", "let a = 1").write("retainlint.toml", "baseline = 'known.json'");
        sandbox.write("Kit.podspec", "# kit").write("package.json", "{ \"version\": 1 }");
        symlink("Cart.m", sandbox.root.join("soft.txt")).unwrap();
        fs::hard_link(sandbox.root.join("Cart.h"), sandbox.root.join("hard.txt")).unwrap();
        let inputs = ["Cart.m", "App.SWIFT", "retainlint.toml", "Kit.podspec", "soft.txt", "hard.txt"];
        let both = inputs.into_iter().flat_map(|path| [("-o", path), ("--write-baseline", path)]);
        for (option, path) in both.chain([("-o", "known.json"), ("--write-baseline", "package.json")]) {
            let before = sandbox.read(path);
            sandbox.run(&format!("check {option} {path}")).exits(2).says("will not be written over");
            assert_eq!(sandbox.read(path), before);
        }
    }

    /// A limit on the size of files makes a write fail halfway, as a full disk does. By default it kills the writer.
    fn fix_with_little_room(setup: &str) -> (Sandbox, String, Command) {
        let sandbox = Sandbox::with_cart();
        let long = CART_M.to_owned() + &"// padding\n".repeat(1000);
        sandbox.write("Cart.m", &long);
        let mut command = Command::new("sh");
        let script = format!("{setup} ulimit -c 0; ulimit -f 2; exec \"$0\" check --fix");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_retainlint")]).current_dir(&sandbox.root);
        (sandbox, long, command)
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_and_nothing_else() {
        let (sandbox, long, mut command) = fix_with_little_room("trap '' XFSZ;");
        Run::of(&mut command).exits(1).says("not fixed: ").says("Fixed 0 findings");
        assert_eq!(sandbox.read("Cart.m"), long);
        assert_eq!(fs::read_dir(&sandbox.root).unwrap().count(), 2);
    }

    #[test]
    fn a_run_that_is_killed_while_it_writes_leaves_the_old_file() {
        let (sandbox, long, mut command) = fix_with_little_room("");
        assert!(command.output().unwrap().status.signal().is_some());
        assert_eq!(sandbox.read("Cart.m"), long);
        sandbox.run("check --fix").exits(0).says("Fixed 1 finding");
    }
}
