//! Programs that only start another program, here or on another machine.

use crate::{Args, Word};

struct Wrapper {
    /// The words that name it.
    name: &'static str,
    /// Its options that take a value.
    with_value: &'static str,
    /// Its own operands before the command.
    operands: usize,
}

const fn wrapper(name: &'static str, with_value: &'static str, operands: usize) -> Wrapper {
    Wrapper { name, with_value, operands }
}

const UV: &str =
    "with with-requirements with-editable from python p project directory package group extra env-file index";
const DOCKER: &str =
    "e env env-file u user w workdir v volume mount p publish name network entrypoint platform index l label";

const LOCAL: &[Wrapper] = &[
    wrapper("sudo", "u user g group h host p prompt C D chdir T r t U", 0),
    wrapper("doas", "u C", 0),
    wrapper("env", "u unset C chdir", 0),
    wrapper("command", "", 0),
    wrapper("builtin", "", 0),
    wrapper("exec", "a", 0),
    wrapper("nohup", "", 0),
    wrapper("setsid", "", 0),
    wrapper("nice", "n adjustment", 0),
    wrapper("ionice", "c n", 0),
    wrapper("time", "f format o output", 0),
    wrapper("timeout", "k kill-after s signal", 1),
    wrapper("gtimeout", "k kill-after s signal", 1),
    wrapper("stdbuf", "i o e", 0),
    wrapper("flock", "w timeout E", 1),
    wrapper("caffeinate", "t w", 0),
    wrapper("busybox", "", 0),
    wrapper("xvfb-run", "s server-args n e f", 0),
    wrapper("cross-env", "", 0),
    wrapper("dotenv", "e c f v", 0),
    wrapper("npx", "p package w workspace", 0),
    wrapper("bunx", "p package", 0),
    wrapper("pnpx", "", 0),
    wrapper("npm exec", "p package w workspace", 0),
    wrapper("pnpm exec", "", 0),
    wrapper("pnpm dlx", "package", 0),
    wrapper("yarn exec", "", 0),
    wrapper("yarn dlx", "p package", 0),
    wrapper("bun x", "p package", 0),
    wrapper("uv run", UV, 0),
    wrapper("uvx", UV, 0),
    wrapper("pipx run", "spec", 0),
    wrapper("poetry run", "", 0),
    wrapper("pipenv run", "", 0),
    wrapper("pdm run", "", 0),
    wrapper("conda run", "n name p prefix", 0),
    wrapper("bundle exec", "", 0),
    wrapper("direnv exec", "", 1),
    wrapper("op run", "env-file", 0),
    wrapper("doppler run", "p project c config", 0),
    wrapper("mise exec", "", 0),
    wrapper("mise x", "", 0),
];

const REMOTE: &[Wrapper] = &[
    wrapper("ssh", "b c D E e F I i J L l m O o p Q R S W w", 1),
    wrapper("docker exec", DOCKER, 1),
    wrapper("docker run", DOCKER, 1),
    wrapper("docker container exec", DOCKER, 1),
    wrapper("docker compose exec", DOCKER, 1),
    wrapper("docker compose run", DOCKER, 1),
    wrapper("docker-compose exec", DOCKER, 1),
    wrapper("docker-compose run", DOCKER, 1),
    wrapper("podman exec", DOCKER, 1),
    wrapper("kubectl exec", "n namespace c container context kubeconfig", 1),
    wrapper("oc exec", "n namespace c container context kubeconfig", 1),
];

/// Options with a value that may stand between the words of a wrapper's name.
const BETWEEN: &str = "C dir F filter directory project f file p project-name profile \
    env-file H host n namespace context kubeconfig";

pub struct Wrapped<'w> {
    pub name: &'static str,
    /// `NAME=value` words before the command, or given with `-e`.
    pub assignments: Vec<Word>,
    pub folder: Option<Word>,
    /// The machine or container, for a remote wrapper.
    pub place: Option<&'w Word>,
    pub command: &'w [Word],
}

pub fn local(words: &[Word]) -> Option<Wrapped<'_>> {
    find(LOCAL, words)
}

pub fn remote(words: &[Word]) -> Option<Wrapped<'_>> {
    find(REMOTE, words)
}

fn find<'w>(wrappers: &[Wrapper], words: &'w [Word]) -> Option<Wrapped<'w>> {
    let program = words.first()?.program();
    let is_named =
        |name: &str| name.strip_prefix(program).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    wrappers.iter().filter(|wrapper| is_named(wrapper.name)).find_map(|wrapper| unwrap(wrapper, words))
}

fn unwrap<'w>(wrapper: &Wrapper, words: &'w [Word]) -> Option<Wrapped<'w>> {
    let (names, mut rest) = (wrapper.name.split(' ').skip(1), words.get(1..)?);
    let mut folder = None;
    for name in names {
        let (options, after) = Args::leading(rest, BETWEEN);
        folder = options.value("C dir directory").cloned().or(folder);
        rest = after.split_first().filter(|(word, _)| *word == name)?.1;
    }
    let (options, rest) = Args::leading(rest, wrapper.with_value);
    if wrapper.name == "command" && options.has("v V") {
        return None;
    }
    let (own, rest) = rest.split_at_checked(wrapper.operands)?;
    let rest = match rest.iter().position(|word| word == "--") {
        Some(end) if wrapper.name.starts_with("mise") => &rest[end + 1..],
        _ if wrapper.operands > 0 => Args::leading(rest, wrapper.with_value).1,
        _ => rest,
    };
    let is_assignment =
        |word: &&Word| word.text().split_once('=').is_some_and(|(name, _)| !name.contains(['/', ' ']));
    let (assignments, command) = rest.split_at(rest.iter().take_while(is_assignment).count());
    let folder =
        options.value(if wrapper.name == "env" { "C chdir" } else { "chdir directory" }).cloned().or(folder);
    let given = options.values("e env").filter(|_| wrapper.with_value == DOCKER);
    let assignments = given.filter(is_assignment).chain(assignments).cloned().collect();
    Some(Wrapped { name: wrapper.name, assignments, folder, place: own.first(), command })
}
