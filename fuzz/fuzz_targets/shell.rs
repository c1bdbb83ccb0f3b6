//! Any text, as bash with its heredocs and inline scripts, and as PowerShell.
#![no_main]

use std::path::Path;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let root = Path::new("/shop");
    let start = shell::Start { cwd: root, home: Some(Path::new("/home/me")), temp: None, root };
    for script in [shell::bash(text, start), shell::powershell(text, start)].into_iter().flatten() {
        for word in
            script.commands.iter().flat_map(|command| command.words.iter().map(|word| command.path(word)))
        {
            assert!(word.within().is_none_or(|folder| !folder.as_os_str().is_empty()));
        }
    }
});
