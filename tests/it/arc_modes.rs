//! Where a file's ARC mode comes from.

use retainlint::project::Request;
use retainlint::workspace::OpenProject;

use crate::sandbox::Sandbox;

const FILES: [&str; 4] = ["App/A.m", "App/Old/B.m", "App/旧 C.m", "Lib/D.mm"];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".git", "");
    for file in FILES {
        sandbox.write(file, "");
    }
    sandbox
}

/// A letter for each of `FILES`: `a` for ARC, `m` for manual, and `-` where the file itself decides.
fn modes(sandbox: &Sandbox) -> String {
    let project = &OpenProject::load(&Request { paths: vec![sandbox.root.clone()], ..Request::default() }).unwrap()[0];
    assert_eq!(project.problems, []);
    let letter = |arc: Option<bool>| arc.map_or('-', |arc| if arc { 'a' } else { 'm' });
    project.workspace.sources().iter().map(|source| letter(source.arc)).collect()
}

/// One target compiles the files in `App`. `objects` come last, so they replace those of the same id.
fn xcode_project(sandbox: &Sandbox, objects: &str) {
    let text = format!(
        r#"// !$*UTF8*$!
{{ rootObject = P; objects = {{
    P = {{ isa = PBXProject; mainGroup = G; targets = (T); buildConfigurationList = PL; }};
    G = {{ sourceTree = "<group>"; children = (GA, GL, X, G); }};
    GA = {{ sourceTree = "<group>"; path = ../App; children = (A, B, C); }};
    GL = {{ isa = PBXFileSystemSynchronizedRootGroup; sourceTree = "<group>"; path = ../Lib; exceptions = (E); }};
    A /* A.m */ = {{ sourceTree = "<group>"; path = A.m; }};
    B = {{ sourceTree = SOURCE_ROOT; path = ../App/Old/B.m; }};
    C = {{ sourceTree = "<group>"; path = "旧 C.m"; }};
    X = {{ sourceTree = "<group>"; path = App.xcconfig; }};
    FA = {{ fileRef = A; }}; FB = {{ fileRef = B; }}; FC = {{ fileRef = C; }};
    S = {{ isa = PBXSourcesBuildPhase; files = (FA, FB, FC); }};
    T = {{ buildPhases = (S); buildConfigurationList = TL; fileSystemSynchronizedGroups = (GL); }};
    PL = {{ buildConfigurations = (PD); }}; TL = {{ buildConfigurations = (TD); }};
    PD = {{ name = Debug; buildSettings = {{ }}; }};
    TD = {{ name = Debug; buildSettings = {{ }}; }};
    {objects}
}}; }}"#
    );
    sandbox.write("ios/App.xcodeproj/project.pbxproj", text);
}

const ON: &str = "CLANG_ENABLE_OBJC_ARC = YES;";
const OFF: &str = "CLANG_ENABLE_OBJC_ARC = NO;";

/// The Debug settings of the project and of the target.
fn settings(project: &str, target: &str) -> String {
    format!(
        "PD = {{ name = Debug; buildSettings = {{ {project} }}; }}; TD = {{ name = Debug; buildSettings = {{ {target} }}; }};"
    )
}

fn flag(id: &str, flags: &str) -> String {
    format!("F{id} = {{ fileRef = {id}; settings = {{ COMPILER_FLAGS = \"{flags}\"; }}; }};")
}

/// Gives the target `App.xcconfig`.
const BASED: &str = "TD = { name = Debug; baseConfigurationReference = X; };";

#[track_caller]
fn assert_project(sandbox: &Sandbox, objects: &str, expected: &str) {
    xcode_project(sandbox, objects);
    assert_eq!(modes(sandbox), expected, "{objects}");
}

#[test]
fn an_xcode_project_turns_arc_off_by_file_target_or_xcconfig() {
    let sandbox = sandbox();
    sandbox.write("ios/App.xcconfig", "#include? \"Base.xcconfig\"\n// CLANG_ENABLE_OBJC_ARC = YES\n");
    sandbox.write("ios/Base.xcconfig", "CLANG_ENABLE_OBJC_ARC = NO // old\n#include \"App.xcconfig\"\n");
    let release = "TL = { buildConfigurations = (TD, TR); }; TR = { name = Release; };";
    let flagged = "E = { target = T; additionalCompilerFlagsByRelativePath = { D.mm = \"-fno-objc-arc\"; }; };";
    for (objects, expected) in [
        (settings(ON, ""), "----"),
        (settings(ON, "") + &flag("B", "-w -fno-objc-arc") + &flag("C", "-fno-objc-arc"), "-mm-"),
        (settings(OFF, "") + &flag("A", "-fobjc-arc"), "-mmm"),
        (settings(OFF, ON), "----"),
        (settings(ON, OFF) + release, "----"),
        (settings(ON, "") + BASED, "mmmm"),
        (settings(ON, "") + flagged, "---m"),
    ] {
        assert_project(&sandbox, &objects, expected);
    }
}

#[test]
fn xcode_has_arc_off_unless_it_is_set() {
    assert_project(&sandbox(), "", "mmmm");
    assert_project(&sandbox(), &flag("B", "-fobjc-arc"), "m-mm");
    assert_project(&sandbox(), &settings("", "CLANG_ENABLE_OBJC_ARC = \"$(inherited)\";"), "mmmm");
}

#[test]
fn each_level_wins_over_those_below_it() {
    let sandbox = sandbox();
    let project =
        |own: &str| format!("PD = {{ name = Debug; baseConfigurationReference = X; buildSettings = {{ {own} }}; }};");
    sandbox.write("ios/App.xcconfig", ON);
    assert_project(&sandbox, &project(""), "----");
    assert_project(&sandbox, &project(OFF), "mmmm");
    assert_project(&sandbox, &(settings(OFF, "") + BASED), "----");
    assert_project(&sandbox, &project(OFF).replace("PD", "TD"), "mmmm");
}

#[test]
fn an_xcconfig_is_evaluated_over_the_project() {
    let sandbox = sandbox();
    for (text, is_on) in [
        ("@ = $(inherited)", true),
        ("@ = $(@)", true),
        ("@ = NO\n@ = $(inherited)", false),
        ("@ = NO\r\n@ = YES;\r\n", true),
        ("@ = \\\n  NO; // old", false),
        ("@ = $(USE)\nUSE = NO", false),
        ("@ = ${USE}\nUSE = $OTHER\nOTHER = NO", false),
        ("@ = $(USE_$(CONFIGURATION:upper))\nUSE_DEBUG = NO\nUSE_RELEASE = YES", false),
        ("@ = $(USE:default=NO)", false),
        ("@ = $(USE:default=$(OTHER))\nOTHER = NO\nUSE = YES", true),
        ("@ = $(OLD:not)\nOLD = YES", false),
        ("@ = $(SET_ON_THE_COMMAND_LINE)", true),
        ("@ = $(A)\nA = $(B)\nB = $(A)NO", false),
        ("@[sdk=*] = NO", false),
        ("@[sdk=macosx*] = NO", true),
        ("@[sdk=iphone*] = NO", false),
        ("@[sdk=iphoneos*] = NO", true),
        ("@[sdk=macosx*] = NO\nSDKROOT = macosx10.9", false),
        ("@[sdk=iphone*] = NO\nSUPPORTED_PLATFORMS = iphoneos macosx", true),
        ("@[sdk=iphone*] = NO\nSUPPORTS_MACCATALYST = YES", true),
        ("@[config=Debug] = NO", false),
        ("@[config=Release] = NO", true),
        ("@[arch=i386] = NO", true),
        ("@ = NO\n@[sdk=*simulator*][arch=x86_64] = YES", true),
        ("@ = NO\n@[sdk=macosx*][arch=x86_64] = YES", false),
        ("OTHER_CFLAGS = -fno-objc-arc\nOTHER_CFLAGS = $(inherited) -w", false),
    ] {
        sandbox.write("ios/App.xcconfig", text.replace('@', "CLANG_ENABLE_OBJC_ARC"));
        xcode_project(&sandbox, &(settings(&format!("{ON} SDKROOT = iphoneos;"), "") + BASED));
        assert_eq!(modes(&sandbox), if is_on { "----" } else { "mmmm" }, "{text}");
    }
}

#[test]
fn a_key_with_a_condition_wins_over_the_bare_one() {
    let target = format!("\"CLANG_ENABLE_OBJC_ARC[sdk=macosx*]\" = NO; {ON}");
    assert_project(&sandbox(), &settings("SDKROOT = macosx;", &target), "mmmm");
    assert_project(&sandbox(), &settings("SDKROOT = iphoneos;", &target), "----");
    assert_project(&sandbox(), &settings("SDKROOT = auto;", &target), "----");
}

#[test]
fn flags_come_from_the_target_for_each_language_and_then_from_the_file() {
    let project = format!("{ON} OTHER_CFLAGS = \"-fno-objc-arc\"; MODERN = \"-fobjc-arc\";");
    for (target, file, expected) in [
        ("", "", "mmmm"),
        ("OTHER_CFLAGS = \"-w\";", "", "----"),
        ("OTHER_CFLAGS = (\"$(inherited)\", \"-w\");", "$(MODERN)", "-mmm"),
        ("OTHER_CPLUSPLUSFLAGS = \"-w\";", "", "mmm-"),
        ("OTHER_CPLUSPLUSFLAGS = \"$(inherited) -w\";", "", "mmmm"),
        ("OTHER_CFLAGS = \"\"; OTHER_CPLUSPLUSFLAGS = \"-fno-objc-arc\";", "-fno-objc-arc-exceptions", "---m"),
    ] {
        assert_project(&sandbox(), &(settings(&project, target) + &flag("A", file)), expected);
    }
}

#[test]
fn an_absent_xcconfig_leaves_the_mode_to_the_file() {
    let sandbox = sandbox();
    assert_project(&sandbox, BASED, "----");
    assert_project(&sandbox, &(flag("A", "-fno-objc-arc") + BASED), "m---");
    assert_project(&sandbox, &(settings(OFF, "") + BASED), "mmmm");
    sandbox.write("ios/App.xcconfig", "#include \"Pods/Pods.xcconfig\"");
    assert_project(&sandbox, BASED, "----");
    sandbox.write("ios/Pods/Pods.xcconfig", "");
    assert_project(&sandbox, BASED, "mmmm");
}

#[test]
fn an_xcconfig_may_lie_in_a_synchronized_folder_and_include_from_the_source_root() {
    let sandbox = sandbox();
    sandbox.write("Lib/Config/Lib.xcconfig", "#include \"Base.xcconfig\"").write("ios/Base.xcconfig", OFF);
    let anchored = "TD = { name = Debug; baseConfigurationReferenceAnchor = GL;
        baseConfigurationReferenceRelativePath = Config/Lib.xcconfig; };";
    assert_project(&sandbox, &(settings(ON, "") + anchored), "mmmm");
}

#[test]
fn an_exception_takes_a_file_out_of_one_target_or_into_another() {
    let with_arc = |folders: &str| {
        format!(
            "P = {{ mainGroup = G; targets = (T, U); }}; UL = {{ buildConfigurations = (UD); }};
            U = {{ buildConfigurationList = UL; fileSystemSynchronizedGroups = ({folders}); }};
            UD = {{ name = Debug; buildSettings = {{ {ON} }}; }};"
        )
    };
    let member = "membershipExceptions = (D.mm);";
    let flagged = "additionalCompilerFlagsByRelativePath = { D.mm = \"-fno-objc-arc\"; };";
    for (folders, exceptions, expected) in [
        ("", format!("target = T; {member}"), "mmm-"),
        ("", format!("target = U; {member}"), "mmm-"),
        ("", format!("target = U; {member} {flagged}"), "mmmm"),
        ("GL", format!("target = U; {member}"), "mmmm"),
        ("GL", format!("target = U; {flagged}"), "mmmm"),
        ("GL", format!("target = T; {flagged}"), "mmm-"),
    ] {
        assert_project(&sandbox(), &format!("{} E = {{ {exceptions} }};", with_arc(folders)), expected);
    }
}

#[test]
fn paths_match_in_any_letter_case() {
    let sandbox = sandbox();
    sandbox.write("ios/APP.xcconfig", "#include \"config/base.xcconfig\"").write("ios/Config/Base.xcconfig", OFF);
    let paths = "A = { path = a.m; }; GL = { isa = PBXFileSystemSynchronizedRootGroup; path = ../LIB; };";
    assert_project(&sandbox, &(settings(ON, "") + BASED + paths), "mmmm");
    let commands = r#"[{"directory": "app", "file": "../lib/d.mm", "command": "clang -fobjc-arc"}]"#;
    assert_eq!(modes(sandbox.write("compile_commands.json", commands)), "mmma");
    assert_eq!(ruby_modes("s.source_files = 'app/OLD'\ns.requires_arc = false"), "-m--");
}

#[test]
fn variables_that_grow_without_end_are_unknown() {
    let doubling: String = (0..60).map(|n| format!("V{n} = $(V{0})$(V{0})\n", n + 1)).collect();
    let sandbox = sandbox();
    sandbox.write("ios/App.xcconfig", format!("CLANG_ENABLE_OBJC_ARC = NO$(V0)\n{doubling}"));
    assert_project(&sandbox, BASED, "----");
    for line in ["all = all + all\n", "all = [all]\n"] {
        let text = format!("all = ['App']\n{}s.source_files = all\ns.requires_arc = false", line.repeat(200));
        assert_eq!(ruby_modes(&text), "----");
    }
}

/// A second project in the layout that Xcode writes. `file` is the one reference that its target compiles.
fn formatted_project(sandbox: &Sandbox, setting: &str, file: &str) {
    let text = format!(
        "// !$*UTF8*$!
{{
\tobjects = {{
\t\tF /* file */ = {{isa = {file}; sourceTree = SOURCE_ROOT; }};
\t\tB = {{fileRef = F; }}; G = {{children = (F); }}; S = {{isa = PBXSourcesBuildPhase; files = (B); }};
\t\tT = {{buildPhases = (S); fileSystemSynchronizedGroups = (F); }};
\t\tP /* Project object */ = {{
\t\t\tisa = PBXProject;
\t\t\tbuildConfigurationList = L /* Build configuration list */;
\t\t\tmainGroup = G; targets = (T);
\t\t}};
\t\tD /* Debug */ = {{
\t\t\tbuildSettings = {{
\t\t\t\t{setting}
\t\t\t}};
\t\t}};
\t\tL /* Build configuration list */ = {{
\t\t\tbuildConfigurations = (
\t\t\t\tD /* Debug */,
\t\t\t);
\t\t}};
\t}};
\trootObject = P;
}}"
    );
    sandbox.write("New.xcodeproj/project.pbxproj", text);
}

const FILE_A: &str = "PBXFileReference; path = App/a.m";

#[test]
fn a_project_that_plainly_has_arc_on_is_not_parsed() {
    let sandbox = sandbox();
    formatted_project(&sandbox, "", FILE_A);
    assert_eq!(modes(&sandbox), "m---");
    formatted_project(&sandbox, ON, "(no property list");
    assert_eq!(modes(&sandbox), "----");
}

#[test]
fn a_file_that_any_build_file_compiles_under_arc_counts_as_arc() {
    for (name, text, expected) in [
        ("Kit.podspec", "Pod::Spec.new { |s| s.source_files = 'App/Old' }", "m-mm"),
        ("App/Kit.podspec.json", r#"{"source_files": "*.m", "requires_arc": true}"#, "-m-m"),
        ("Package.swift", r#"Package(targets: [.target(name: "Kit", path: "Lib")])"#, "mmm-"),
        ("App/BUILD", "objc_library(srcs = ['A.m'])\nfilegroup(srcs = glob(['**']))", "-mmm"),
    ] {
        assert_project(sandbox().write(name, text), "", expected);
    }
    for (file, expected) in [
        (FILE_A, "-mmm"),
        ("PBXFileReference; path = Other/A.m", "mmmm"),
        ("PBXFileReference; path = App/A.m; (no property list", "-mmm"),
        ("PBXFileSystemSynchronizedRootGroup; path = \"App/Old\"", "m-mm"),
    ] {
        let sandbox = sandbox();
        formatted_project(&sandbox, ON, file);
        assert_project(&sandbox, "", expected);
    }
    let sandbox = sandbox();
    let command = |file| serde_json::json!({ "directory": ".", "file": file, "command": "clang" });
    sandbox.write("compile_commands.json", serde_json::json!([command("App/A.m"), command("Lib/D.mm")]).to_string());
    formatted_project(&sandbox, ON, FILE_A);
    assert_eq!(modes(&sandbox), "---m");
}

const BY_HAND: &str = "void f(id x) { [x release]; }";

#[test]
fn a_file_that_compiles_only_under_arc_overrules_the_build_file() {
    for (text, needs_arc) in [
        ("__weak id x;", true),
        ("@interface A ()\n@property (nonatomic, weak) id x;\n@end", true),
        ("id f(void *x) { return (__bridge_transfer id)x; }", true),
        ("#if !__has_feature(objc_arc)\n#error Needs ARC\n#endif", true),
        ("#if __has_feature(objc_arc)\n#else\n# error Needs ARC\n#endif", true),
        ("#if TARGET_OS_IPHONE\n__weak id x; // [x release]\n#endif", true),
        ("// __weak\nint weak; id x = (__bridge id)y;", false),
        ("@interface A ()\n@property (weak, readonly) id x;\n@end", false),
        ("#if __has_feature(objc_arc)\n__weak id x;\n#endif", false),
        ("#if HAS_WEAK\n#if DEBUG\n__weak id x;\n#endif\n#endif", false),
        ("#if __has_feature(objc_arc)\n#error No ARC\n#endif\n__weak id x;", false),
        ("__weak id x; void f(void) { [x retain]; }", false),
    ] {
        let sandbox = sandbox();
        xcode_project(sandbox.write("App/A.m", text).write("App/Old/B.m", BY_HAND), "");
        assert_eq!(modes(&sandbox), if needs_arc { "-mmm" } else { "mmmm" }, "{text}");
    }
}

#[test]
fn weak_is_no_sign_of_arc_where_the_build_allows_it() {
    let sandbox = sandbox();
    sandbox.write("App/A.m", "__weak id x;");
    assert_project(&sandbox, &settings("CLANG_ENABLE_OBJC_WEAK = YES;", ""), "mmmm");
    assert_project(&sandbox, &(settings(ON, "") + &flag("A", "-fno-objc-arc -fobjc-weak")), "m---");
}

#[test]
fn a_target_whose_files_speak_for_arc_is_not_believed() {
    let with_header = sandbox();
    with_header.write("App/A.h", "@interface A\n@property (weak) id x;\n@end");
    assert_project(&with_header, &flag("C", "-fno-objc-arc"), "---mm");

    let (sandbox, allocating) = (sandbox(), "id f(void) { return [[A alloc] init]; }");
    sandbox.write("App/A.m", allocating).write("App/Old/B.m", allocating);
    assert_project(&sandbox, "", "mmmm");
    assert_project(sandbox.write("App/旧 C.m", allocating), "", "---m");
}

#[test]
fn a_podspec_turns_arc_off_for_its_sources() {
    for (name, text, expected) in [
        ("Kit.podspec", "s.source_files = 'App'\ns.requires_arc = false # old", "m-m-"),
        ("Kit.podspec", "s.source_files = 'App/**/*.{h,m}',\n 'Lib/*'\ns.requires_arc = ['App/*.m']", "-m-m"),
        ("Kit.podspec", "s.source_files = 'App'\ns.requires_arc = all_files - old_files", "----"),
        ("Kit.podspec", "s.source_files = 'App'\n# s.requires_arc = false", "----"),
        (
            "Kit.podspec",
            "s.subspec 'Old' do |ss|\n ss.ios.source_files = \"App/Old/*\"\n ss.requires_arc = false\nend\n\
             s.subspec 'New' do |ss|\n ss.source_files = 'App/A.m'\nend",
            "-m--",
        ),
        ("Kit.podspec.json", r#"{"requires_arc": false, "subspecs": [{"source_files": "Lib/*.mm"}]}"#, "---m"),
    ] {
        let text = if name.ends_with("json") { text.to_owned() } else { format!("Pod::Spec.new do |s|\n{text}\nend") };
        assert_eq!(modes(sandbox().write(name, &text)), expected, "{text}");
    }
}

fn ruby_modes(body: &str) -> String {
    modes(sandbox().write("Kit.podspec", format!("Pod::Spec.new do |s|\n{body}\nend")))
}

#[test]
fn the_literal_forms_of_a_ruby_podspec_are_read() {
    for (files, expected) in [
        ("s.source_files = %w[App/A.m\n Lib/D.mm]", "m--m"),
        ("s.source_files = [\n 'App/A.m', # 'App/Old'\n \"Lib\",\n].freeze", "m--m"),
        ("old =\n 'App/A.m',\n 'Lib'\ns.source_files = old", "m--m"),
        ("old = ['Lib']\nold << 'App/A.m'\nold.push('App/Old')\ns.source_files = old + computed", "mm-m"),
        ("s.name = 'App'; old = 'Old'\ns.source_files = \"#{s.name}/#{old}/*.m{,m}\", \"#{other}/*\"", "-m--"),
        ("s.source_files = Dir['App/**/*.m']\ns.exclude_files = 'App/' + 'Old'", "m-m-"),
        ("s.source_files = 'App'\ns.exclude_files = computed", "----"),
        ("s.source_files = 'Lib'\ns.description = <<-DESC\n It's the end.\n s.source_files = 'App'\n DESC", "---m"),
        ("s.source_files = 'Lib'\n=begin\ns.source_files = 'App'\n=end\ns.summary = %q(It's (old))", "---m"),
        ("s.source_files = 'Lib'\ns.version = \"#{json[\"version\"]}\".sub(/'/, '')", "---m"),
    ] {
        assert_eq!(ruby_modes(&format!("s.requires_arc = false\n{files}")), expected, "{files}");
    }
}

#[test]
fn a_podspec_has_several_ways_to_turn_arc_off() {
    for (text, expected) in [
        ("s.requires_arc = []", "mmmm"),
        ("s.requires_arc = %w(App)", "-m-m"),
        ("s.requires_arc = false if ENV['OLD']", "----"),
        ("if old\n s.requires_arc = false\nend", "----"),
        ("s.compiler_flags = '-w', '-fno-objc-arc'", "mmmm"),
        ("s.compiler_flags = '-fobjc-arc'\ns.requires_arc = false", "mmmm"),
        ("s.pod_target_xcconfig = {\n 'CLANG_ENABLE_OBJC_ARC' => 'NO',\n 'A' => computed\n}", "mmmm"),
        ("s.xcconfig = { OTHER_CPLUSPLUSFLAGS: '$(inherited) -fno-objc-arc' }", "---m"),
        ("s.user_target_xcconfig = { 'CLANG_ENABLE_OBJC_ARC' => 'NO' }", "----"),
        ("s.ios.requires_arc = false", "----"),
        ("s.ios.requires_arc = false\ns.platform = :ios, '9.0'", "mmmm"),
        ("s.osx.requires_arc = false\ns.macos.deployment_target = '11'", "mmmm"),
        ("s.ios.requires_arc = false\ns.platforms = { :ios => '9.0', osx: '11' }\ns.osx.exclude_files = 'Lib'", "---m"),
        (
            "s.exclude_files = 'Lib'\ns.subspec('Old') { |old|\n old.source_files = 'Lib'; old.requires_arc = false }",
            "---m",
        ),
    ] {
        assert_eq!(ruby_modes(&format!("s.source_files = '**/*.{{m,mm}}'\n{text}")), expected, "{text}");
    }
    let json = r#"{"source_files": "App", "platforms": {"ios": "9"}, "ios": {"requires_arc": []}}"#;
    assert_eq!(modes(sandbox().write("Kit.podspec.json", json)), "m-m-");
}

#[test]
fn a_subspec_inherits_from_its_parent_and_not_from_its_sibling() {
    let text = "s.subspec 'Old' do |s|\n s.requires_arc = false\n s.source_files = 'App/Old'
        s.subspec 'Older' do |s| s.source_files = 'Lib' end\nend\ns.subspec 'New' do |s|\n s.source_files = 'App'\nend";
    assert_eq!(ruby_modes(text), "-m-m");
}

#[test]
fn a_swift_package_turns_arc_off_with_unsafe_flags() {
    let off = r#"[.define("A"), .unsafeFlags(["-w", "-fno-objc-arc"])]"#;
    for (target, expected) in [
        (r#"path: "App", cSettings: OFF"#, "mmm--"),
        (r#"path: "./App/", exclude: ["Old"], cSettings: old"#, "m-m--"),
        (r#"path: ".", sources: ["App/A.m", "Lib"], cSettings: old + [.define("B")]"#, "m--m-"),
        (r#"path: "", cxxSettings: OFF"#, "---m-"),
        ("cSettings: OFF", "----m"),
        (r#"path: "App", linkerSettings: OFF /* , cSettings: OFF */"#, "-----"),
        (r#"path: "App", exclude: computed(), cSettings: OFF"#, "-----"),
        (r#"path: "App", cSettings: [.unsafeFlags(["-fno-objc-arc"], .when(configuration: .debug))]"#, "-----"),
    ] {
        let text = format!(
            "// It's a package.\nlet old: [CSetting] = OFF\nlet needs: [Target.Dependency] = [.target(name: \"Kit\")]
            let package = Package(name: \"Kit\", targets: [\n.target(name: \"Kit\",\n{target}),\n])"
        );
        let sandbox = sandbox();
        sandbox.write("Sources/Kit/E.m", "").write("Package.swift", text.replace("OFF", off));
        assert_eq!(modes(&sandbox), expected, "{target}");
    }
}

#[test]
fn bazel_turns_arc_off_for_non_arc_srcs() {
    for (arguments, expected) in [
        ("srcs = ['App/A.m'], non_arc_srcs = [\n':App/Old/B.m', # 'App/A.m'\n':App']", "-m--"),
        ("non_arc_srcs = OLD + glob(['App/*.m'], exclude = ['App/A.m'])", "-mm-"),
        ("non_arc_srcs = glob(include = ['**/*.m*'])", "mmm-"),
        ("non_arc_srcs = glob(['**/*.m'], exclude = LOADED)", "----"),
        ("non_arc_srcs = select({':ios': OLD, '//conditions:default': ['App/A.m']})", "mm--"),
        ("srcs = OLD, copts = ['-fno-objc-arc']", "-m--"),
    ] {
        let text = format!("\"\"\"It's old.\"\"\"\nOLD = [\"App/Old/B.m\"]\nobjc_library(\n{arguments},\n)");
        assert_eq!(modes(sandbox().write("BUILD.bazel", text).write("Lib/BUILD", "")), expected, "{arguments}");
    }
}

#[test]
fn the_settings_win_over_compile_commands_which_win_over_the_rest() {
    let sandbox = sandbox();
    sandbox.write("Kit.podspec.json", r#"{"requires_arc": false, "source_files": "App/**/*"}"#);
    assert_eq!(modes(&sandbox), "mmm-");
    let commands = serde_json::json!([
        { "directory": sandbox.root, "file": "App/A.m", "command": "clang -fno-objc-arc '-DA=b c' -fobjc-arc -c App/A.m" },
        { "directory": sandbox.root.join("App"), "file": "../Lib/D.mm", "arguments": ["clang", "@flags.resp"] },
    ]);
    sandbox.write(".gitignore", "*commands.json").write("compile_commands.json", commands.to_string());
    assert_eq!(modes(&sandbox), "amm-");
    sandbox.write("retainlint.toml", "no_arc = ['App/', '*.mm']\narc = ['Old/']");
    assert_eq!(modes(&sandbox), "mamm");
}

#[test]
fn a_broken_build_file_is_a_warning() {
    for (name, text, message) in [
        ("App.xcodeproj/project.pbxproj", "{ objects = { A = \"-fno-objc-arc", "no valid property list"),
        ("App.xcodeproj/project.pbxproj", "{ A = \"-fno-objc-arc\"; }", "no root object"),
        ("App.xcodeproj/project.pbxproj", "<<<<<<< a\n=======\n>>>>>>> b\n", "merge-conflict markers"),
        ("compile_commands.json", "[{", "line 1"),
        ("Kit.podspec", "Pod::Spec.new do |s|\ns.requires_arc = false", "not closed"),
        ("Package.swift", "[\"-fno-objc-arc", "a string is not closed"),
        ("BUILD", &format!("non_arc_srcs = {}", "[".repeat(100_000)), "levels of brackets"),
    ] {
        let run = Sandbox::with_cart().write(name, text).run("check");
        run.says(&format!("{name}: warning: cannot take ARC modes from it")).says(message).says("error[block-cycle]");
    }
}

#[test]
fn a_silent_file_follows_a_folder_of_manual_counting() {
    let sandbox = sandbox();
    let manual = "void f(void) { [super dealloc]; }";
    sandbox.write("App/X.m", manual).write("App/Y.m", manual);
    assert_eq!(modes(&sandbox), "m-mmm-");
    sandbox.write("App/A.m", "__weak id x;");
    assert_eq!(modes(&sandbox), "------");
}

#[test]
fn neighbours_do_not_overrule_a_build_file() {
    let sandbox = sandbox();
    let manual = "void f(void) { [super dealloc]; }";
    formatted_project(sandbox.write("App/X.m", manual).write("App/Y.m", manual), ON, FILE_A);
    assert_eq!(modes(&sandbox), "--mmm-");
}
