//! A release as users would meet it: the archives, a server for them, and the repository.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use real_hosts::Project;

use super::*;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace")
}

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The project's address, from the one place that sets it.
pub fn address() -> String {
    let manifest = fs::read_to_string(checkout().join("Cargo.toml")).expect("read the manifest");
    let value = manifest.lines().find_map(|line| line.strip_prefix("repository = "));
    value.expect("a repository").trim_matches('"').into()
}

/// The folder of archives, packaged once from the binaries under test.
pub fn archives() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release");
        // Stripped, as a release is, which halves the time spent compressing.
        let stripped = tempfile::tempdir().expect("make a folder");
        for entry in fs::read_dir(testkit::built("guardrails").with_file_name("")).expect("list the binaries")
        {
            let path = entry.expect("an entry").path();
            let name = path.file_name().expect("a name");
            if path.is_file() && !name.to_string_lossy().contains('.') {
                succeeds(Command::new("strip").arg("-o").arg(stripped.path().join(name)).arg(&path));
            }
        }
        let mut package = Command::new(checkout().join("scripts/package.sh"));
        succeeds(package.arg("--binaries").arg(stripped.path()).arg("--out").arg(&folder));
        folder
    })
}

/// The archive of the whole pack, or of one guard.
pub fn archive(name: &str) -> PathBuf {
    let target = succeeds(Command::new("rustc").args(["--print", "host-tuple"]));
    archives().join(format!("{name}-{}.tar.gz", target.trim()))
}

/// Unpacks an archive in the project's home, and returns the folder that it makes.
pub fn unpack(project: &Project, name: &str) -> PathBuf {
    let archive = archive(name);
    succeeds(project.command("tar").arg("-xzf").arg(&archive).current_dir(project.home()));
    project.home().join(archive.with_extension("").file_stem().expect("a name"))
}

/// A git repository of the source as it is now, in the project's home.
pub fn repository(project: &Project) -> PathBuf {
    let folder = project.path("~/source");
    project.git(&["init", "-q", &folder.to_string_lossy()]);
    let git = |tree: &Path, arguments: &[&str]| {
        let mut git = project.command("git");
        succeeds(
            git.env("GIT_DIR", folder.join(".git"))
                .env("GIT_WORK_TREE", tree)
                .current_dir(tree)
                .args(arguments),
        )
    };
    git(checkout(), &["add", "--all"]);
    git(checkout(), &["commit", "-q", "-m", "Release"]);
    git(&folder, &["reset", "-q", "--hard"]);
    folder
}

/// That repository, with the address of a server that has the archives below `releases/RELEASE`.
pub fn published(project: &Project, release: &str) -> PathBuf {
    let (folder, server) = (repository(project), serve(archives(), &format!("/releases/{release}")));
    project.write("~/source/Cargo.toml", project.read("~/source/Cargo.toml").replace(&address(), &server));
    folder
}

/// A `PATH` with no Rust on it: only what install.sh and the guards' canaries may ask of a system.
pub fn bare_path(project: &Project, downloader: &str) -> PathBuf {
    let folder = project.path("~/bare");
    fs::create_dir_all(&folder).expect("make the folder");
    let basics =
        ["sh", "cat", "dirname", "gzip", "mkdir", "mktemp", "rm", "sha256sum", "shasum", "tar", "uname"];
    let path = env::var_os("PATH").expect("a PATH");
    for name in basics.into_iter().chain([downloader]) {
        if let Some(program) = env::split_paths(&path).map(|folder| folder.join(name)).find(|it| it.is_file())
        {
            std::os::unix::fs::symlink(program, folder.join(name)).expect("link the program");
        }
    }
    folder
}

/// Serves the files of `folder` on loopback, below `path`. Returns the server's address.
pub fn serve(folder: &Path, path: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("listen on loopback");
    let address = format!("http://{}", listener.local_addr().expect("an address"));
    let (folder, path) = (folder.to_owned(), format!("{path}/"));
    std::thread::spawn(move || {
        // A client may hang up as soon as it has seen the status.
        listener.incoming().flatten().for_each(|client| drop(answer(&client, &folder, &path)));
    });
    address
}

fn answer(mut client: &TcpStream, folder: &Path, path: &str) -> io::Result<()> {
    let lines = BufReader::new(client).lines().map_while(Result::ok);
    let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    let name = request.split(' ').nth(1).and_then(|asked| asked.strip_prefix(path));
    let body = name.and_then(|name| fs::read(folder.join(name)).ok());
    let (status, body) = body.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    write!(client, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    if request.starts_with("HEAD") { Ok(()) } else { client.write_all(&body) }
}
