//! Files that nobody misses, beyond the classes that every guard shares.

use std::path::Path;

use project::{Class, Project, lists, paths};

const LITTER: &str = ".DS_Store Thumbs.db .coverage .eslintcache .terraform nohup.out";
const LITTER_EXTENSIONS: &str = "log tmp swp rej pid pyc pyo o class";
const BACKUP_EXTENSIONS: &str = "bak orig";
const SCRATCH_FOLDERS: &str = "tmp .tmp temp";
const SYSTEM_CACHES: [&str; 2] = ["/var/cache", "/var/lib/apt/lists"];
/// Below the home. Their tools fill them again.
const USER_CACHES: &str =
    ".npm .cargo/registry .gradle/caches .yarn/cache .bun/install/cache go/pkg/mod Library/Caches";
/// Too common to trust in a name alone, but telling in a folder that git ignores.
const GENERATED_WORDS: &str = "bin build cache coverage dist gen generated log logs out target temp tmp \
    serverless vercel netlify sam";

pub fn is_disposable(project: &Project, path: &Path) -> bool {
    let in_own_scratch = || {
        project
            .relative(path)
            .and_then(|it| paths::names(it).next())
            .is_some_and(|it| lists(SCRATCH_FOLDERS, it))
    };
    is_litter(path) || project.class(path) != Class::Ordinary || in_own_scratch() || is_cache(project, path)
}

/// For a path whose folder is unknown, as in `$dir/node_modules`.
pub fn has_disposable_name(path: &str) -> bool {
    let name = Path::new(paths::file_name(Path::new(path)));
    path.trim_end_matches('/').contains('/')
        && (is_litter(name) || Class::below_root(name) != Class::Ordinary)
}

pub fn is_generated_if_ignored(path: &Path) -> bool {
    let is_named_so = paths::file_name(path).split(['.', '_', '-']).any(|word| lists(GENERATED_WORDS, word));
    path.is_dir() && (is_named_so || path.join("CACHEDIR.TAG").exists() || path.join("pyvenv.cfg").exists())
}

fn is_litter(path: &Path) -> bool {
    let extension = paths::extension(path);
    lists(LITTER, paths::file_name(path))
        || lists(LITTER_EXTENSIONS, extension)
        // `app.js.bak` beside `app.js` is what `sed -i.bak` leaves; `shop.bak` alone may be the only copy.
        || (lists(BACKUP_EXTENSIONS, extension) && path.is_absolute() && path.with_extension("").is_file())
}

fn is_cache(project: &Project, path: &Path) -> bool {
    let below_home = project.home().and_then(|home| path.strip_prefix(home).ok());
    let is_in_cache = SYSTEM_CACHES.iter().any(|cache| path.starts_with(cache))
        || below_home.is_some_and(|path| USER_CACHES.split(' ').any(|cache| path.starts_with(cache)));
    is_in_cache && project.relative(path).is_none()
}
