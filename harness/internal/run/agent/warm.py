"""Imports a program's libraries once, and then forks a process that runs the program for each order.

Baton runs this as `python -c SOURCE FILE ARGS...` or `python -c SOURCE -m MODULE ARGS...`, with a socket as standard
input. An order is "start" and the arguments, joined by NUL, with the three standard streams attached. The answers are
"ready NOTE" once, then "started PID" and "ended WAIT_STATUS" for each order. "cold REASON" ends it at any point.
Between the runs of a watch there are two more orders. "check" is answered by "ready NOTE" if no import would go
otherwise now, and "folders" by "folder PATH" for each folder of code, and then by "end".

This process never runs the project's code and never sees a case's input, so a fork has nothing to remember.
"""

import sys

SEARCHES_OWN_FOLDER = sys.path[:1] == [""]  # It does not under -I and -P.
if SEARCHES_OWN_FOLDER:
    del sys.path[0]  # A file of the project must not stand in for a module below.

AT_START = set(sys.modules) - {"linecache"}  # Python 3.13 imports that one for -c alone.

# The program gets its own copy of each of these; see forget_own_imports. So a module whose state matters, such as
# threading or random, is looked up in sys.modules, and nothing may be called that imports on demand, as ast.walk does.
import _signal as signal  # type: ignore[import-not-found]
import _socket
import _thread
import ast
import atexit
import builtins
import contextlib
import functools
import gc
import io
import os
import time
import types
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, resolve_name
from typing import Any, NoReturn, Optional

BATON = _socket.socket(fileno=os.dup(0))
STANDARD_LIBRARY = os.path.realpath(os.path.dirname(os.__file__)) + os.sep


def forget_own_imports() -> None:
    """Leaves only the modules that a new interpreter has, so that the program's imports do what they would there."""
    for name in set(sys.modules) - AT_START - set(sys.builtin_module_names):
        del sys.modules[name]
        package, _, submodule = name.rpartition(".")
        if package in AT_START:
            vars(sys.modules[package]).pop(submodule, None)


def decline(reason: str) -> NoReturn:
    """Has Baton start the program cold. It exits, since a library could catch an exception."""
    BATON.send(os.fsencode("cold " + reason))
    os._exit(0)


def importing() -> str:
    """Names the module whose import is under way."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))


def is_standard(name: str) -> bool:
    """Tells whether a module that has been imported comes with Python."""
    path = os.path.realpath(getattr(sys.modules.get(name), "__file__", None) or os.__file__)
    return path.startswith(STANDARD_LIBRARY) and "/site-packages/" not in path


@contextlib.contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    yield
    setattr(owner, name, original)


@functools.cache
def is_library(folder: str) -> bool:
    """Tells an installed package from the project's own code, of which an editable install is part."""
    real = os.path.realpath(folder) + os.sep
    return real.startswith(STANDARD_LIBRARY) or "/site-packages/" in real or "/dist-packages/" in real


def is_library_module(spec: ModuleSpec) -> bool:
    if spec.submodule_search_locations is not None:
        return all(map(is_library, spec.submodule_search_locations))
    return not spec.has_location or is_library(os.path.dirname(spec.origin or ""))


def fingerprint(path: str) -> Optional[tuple[int, int, int]]:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def importable(folder: str) -> dict[str, object]:
    """Lists what an import may find in a folder on sys.path, with the fingerprint of each .pth file."""
    try:
        names = [name for name in os.listdir(folder) if not name.startswith((".", "__pycache__"))]
    except OSError:
        return {}
    code = [name for name in names if name.isidentifier() or name.endswith((".py", ".so", ".pth", ".dist-info"))]
    return {name: name.endswith(".pth") and fingerprint(os.path.join(folder, name)) for name in code}


def module_specs() -> Iterator[tuple[str, ModuleSpec]]:
    """Gives the modules that were loaded from files."""
    for name, module in list(sys.modules.items()):
        is_module = issubclass(type(module), types.ModuleType)  # A lazy one would load on any ordinary access.
        spec = object.__getattribute__(module, "__dict__").get("__spec__") if is_module else None
        if spec and spec.has_location:
            yield name, spec


class OwnFile(str):
    """The path of a file that Importer reads and checks, which Guard leaves to it."""


class Guard:
    """Declines if the imports do something that each process must do for itself, or that forks would share."""

    FORBIDDEN = {
        "socket.connect": "uses the network",
        "socket.sendto": "uses the network",
        "subprocess.Popen": "starts a program",
        "os.system": "starts a program",
        "os.posix_spawn": "starts a program",
    }

    def __init__(self) -> None:
        self.watching = True
        self.read: dict[str, object] = {}  # The fingerprint of each file when it was read.
        self.written: set[str] = set()
        self.descriptors = set(os.listdir("/proc/self/fd"))
        sys.addaudithook(self.audit)

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if not self.watching:
            return
        if event in self.FORBIDDEN:
            decline(f"{importing()} {self.FORBIDDEN[event]} when it is imported")
        elif event == "open" and not isinstance(args[0], (int, OwnFile)):
            self.note(args[0], writes=bool(args[2] & (os.O_WRONLY | os.O_RDWR)))
        elif event in ("tempfile.mkdtemp", "sqlite3.connect"):
            self.note(args[0], writes=True)
        elif event in ("os.remove", "shutil.rmtree"):
            name = os.path.basename(os.fsdecode(args[0]))
            if name not in map(os.path.basename, self.written) and not name.endswith(".pyc"):
                decline(f"{importing()} removes {name} when it is imported")

    def note(self, file: str, writes: bool) -> None:
        path = os.path.abspath(os.fsdecode(file))
        if "/__pycache__/" in path or path.startswith(("/proc/", "/sys/", os.devnull)):
            return
        if writes:
            self.written.add(path)
        elif path not in self.read:
            self.read[path] = fingerprint(path)

    def check_imports(self) -> None:
        """Stops watching, and checks what the imports did."""
        self.watching = False
        for path in filter(os.path.exists, self.written):
            decline(f"a library writes {path} when it is imported")

    def check_process(self) -> None:
        """Checks that the process holds nothing that a fork would lose or share."""
        for name, spec in module_specs():
            if not is_library_module(spec):
                decline(f"{name} is no installed library, and is imported before the program runs")
        if sys.gettrace() or sys.getprofile():
            decline("a debugger or a coverage tool traces the interpreter")
        if signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL or any(signal.getitimer(signal.ITIMER_REAL)):
            decline("a library sets a timer or handles SIGCHLD when it is imported")
        if set(os.listdir("/proc/self/fd")) != self.descriptors:
            decline("a library keeps a file or a socket open")
        with open("/proc/self/maps") as maps:
            if " rw-s " in maps.read():
                decline("a library holds shared memory")
        if _thread._count() > 0 or count_threads_after_fork() > 1:
            decline("a library has started a thread")

    def check_files(self) -> None:
        for path, before in self.read.items():
            if fingerprint(path) != before:
                decline(f"{path} has changed since the imports read it")


class Installation:
    """Declines if a library has been edited, installed or removed. That is too slow to check before each fork."""

    # uv and load_dotenv look for these in the folders above the program.
    SETTINGS = ("pyproject.toml", "uv.lock", "uv.toml", ".python-version", ".env")

    def __init__(self) -> None:
        self.began = time.time_ns()
        self.path = {folder: importable(folder) for folder in sys.path}
        self.files: dict[str, object] = {}

    def note_files(self, own_files: Iterable[str]) -> None:
        files = {spec.origin or "" for _, spec in module_specs()}
        for path in [*own_files, sys.prefix, os.path.abspath("any")]:
            while path != (path := os.path.dirname(path)):
                files.update(os.path.join(path, name) for name in self.SETTINGS)
        for file in files:
            stamp = fingerprint(file)
            self.files[file] = "changed during the imports" if stamp and stamp[2] > self.began else stamp

    def check(self) -> None:
        is_edited = any(fingerprint(file) != before for file, before in self.files.items())
        if is_edited or any(importable(folder) != was for folder, was in self.path.items()):
            decline("its libraries have changed")

    def folders(self, own_files: Iterable[str]) -> set[str]:
        files = [*own_files, *(spec.origin or "" for _, spec in module_specs())]
        return {*self.path, *map(os.path.dirname, files)}


class ExitWork:
    """Declines if a library may do its work at exit only in the process that imported it, which a fork is not."""

    HARMLESS = ("tempfile", "logging")  # These only put the pid into a name or a record.

    def __init__(self) -> None:
        self.watching = False
        self.at_exit: set[str] = set()  # The libraries that have work to do at exit.
        self.tell_forks: set[str] = set()  # Those that can tell a fork from the process that imported them.

    def noting(self, function: Any, libraries: set[str]) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            caller = sys._getframe(1).f_globals.get("__name__")
            if self.watching and caller not in self.HARMLESS and not is_standard(importing()):
                library = importing().partition(".")[0]
                libraries.add(library)
                if caller == "multiprocessing.util":
                    self.at_exit.add(library)  # That is its Finalize, which compares the pid at exit.
            return function(*args, **options)

        return call

    @contextlib.contextmanager
    def watch(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            stack.enter_context(replaced(atexit, "register", self.noting(atexit.register, self.at_exit)))
            for name in "getpid", "register_at_fork":
                stack.enter_context(replaced(os, name, self.noting(getattr(os, name), self.tell_forks)))
            self.watching = True
            yield
            self.watching = False  # A library may have kept one of the functions.
        for library in sorted(self.at_exit & self.tell_forks):
            decline(f"{library} has work to do at exit, and can tell a fork from the process that imported it")


class Randomness:
    """Keeps cases from sharing a random value, such as a session's id, that a library made when it was imported."""

    # What these draw on import only labels things inside the process.
    HARMLESS = ("opentelemetry.", "langsmith._internal._constants", "rich.style")

    def __init__(self) -> None:
        self.generators: list[Any] = []  # Those that the system seeded.
        self.watching = False
        self.undo = contextlib.ExitStack()

    @contextlib.contextmanager
    def watch(self) -> Iterator[None]:
        urandom = os.urandom

        def watched_urandom(size: int, /) -> bytes:
            is_uuid = sys._getframe(1).f_globals.get("__name__") == "uuid"
            if self.watching and is_uuid and not importing().startswith(self.HARMLESS):
                decline(f"{importing()} makes a UUID when it is imported")
            return urandom(size)

        with self.undo, replaced(os, "urandom", watched_urandom):
            if "random" in sys.modules:
                self.watch_random(sys.modules["random"])
            sys.meta_path.insert(0, self)
            self.watching = True
            yield
            self.watching = False  # A library may have kept one of the watched functions.
            sys.meta_path.remove(self)

    def find_spec(self, name: str, *_: Any) -> Optional[ModuleSpec]:
        """As a finder on sys.meta_path, has the module random watched from the moment that it is imported."""
        spec: Any = PathFinder.find_spec(name) if name == "random" else None
        if spec is None or not is_library_module(spec):
            return None
        load = spec.loader.exec_module

        def load_and_watch(module: Any) -> None:
            load(module)
            self.watch_random(module)

        spec.loader.exec_module = load_and_watch
        return spec  # type: ignore[no-any-return]

    def watch_random(self, random: Any) -> None:
        getrandbits, seed, state = random.getrandbits, random.Random.seed, random.getstate()

        def watched_getrandbits(k: int, /) -> Any:
            is_harmless = self.watching and importing().startswith(self.HARMLESS)
            return random.SystemRandom().getrandbits(k) if is_harmless else getrandbits(k)

        def watched_seed(generator: Any, a: Any = None, version: int = 2) -> None:
            if a is None:
                self.generators.append(generator)
            seed(generator, a, version)

        def check() -> None:
            if random.getstate() != state:
                decline("a library draws or seeds random numbers when it is imported")

        self.undo.enter_context(replaced(random, "getrandbits", watched_getrandbits))
        self.undo.enter_context(replaced(random.Random, "seed", watched_seed))
        self.undo.callback(check)

    def seed_again(self) -> None:
        """Gives a fork random numbers of its own. Python does so only for its global generator."""
        for generator in self.generators:
            generator.seed()
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()


def fork() -> int:
    with contextlib.redirect_stderr(io.StringIO()):  # Python warns of threads, which Guard looks for.
        return os.fork()


def count_threads_after_fork() -> int:
    """Leaves out the pools that end at a fork and start again on demand, such as that of NumPy's OpenBLAS."""
    if len(os.listdir("/proc/self/task")) > 1:
        pid = fork()
        if pid == 0:
            os._exit(0)
        os.waitpid(pid, 0)
    return len(os.listdir("/proc/self/task"))


class OwnCode(Exception):
    """The place at which the project's code first does something, and so may change what a later import does."""


class Importer:
    """Reads the project's modules in the order in which they would run, and runs only their imports of libraries."""

    def __init__(self, module: str, path: str) -> None:
        self.module, self.path = module, path
        self.program_package = module.partition(".")[0]  # It is the project's own, wherever it is installed.
        self.own: dict[str, ModuleSpec] = {}
        self.files: dict[str, object] = {}  # The fingerprint of each of the project's files when it was read.
        self.executed: list[tuple[str, str]] = []  # Each statement, with its file.
        self.expected: Optional[list[tuple[str, str]]] = None  # Those of the first reading, during a later one.
        self.place = ""  # Where the reading stopped, if it did.

    def read_program(self) -> None:
        """Imports the libraries that the program begins with."""
        self.own, self.files, self.executed, self.place = {}, {}, [], ""
        try:
            if not self.module:
                self.read_file(self.path, "", is_main=True)
            elif self.read_module(self.module, is_main=True):
                self.read_module(self.module + ".__main__", is_main=True)
        except OwnCode as place:
            self.place = str(place)
        except BaseException as error:  # The cold start reports it, in the program's own words.
            decline(f"its imports raise {type(error).__name__}")

    def is_edited(self) -> bool:
        return any(fingerprint(path) != before for path, before in self.files.items())

    def read_again(self) -> None:
        """Declines unless the program still begins with the same imports."""
        self.expected = self.executed
        with contextlib.redirect_stderr(io.StringIO()):  # Each case prints the warnings of the first reading.
            self.read_program()
        if self.executed != self.expected:
            decline("its imports have changed")

    def execute(self, statement: ast.stmt, path: str, names: dict[str, Any]) -> None:
        self.executed.append((path, ast.dump(statement)))
        if self.expected is not None and self.executed != self.expected[: len(self.executed)]:
            decline("its imports have changed")
        exec(compile(ast.Module([statement], []), path, "exec"), names)

    def read_file(self, path: str, package: str, is_main: bool) -> None:
        self.files[path] = fingerprint(path)
        # Each case prints the file's warnings itself.
        with open(OwnFile(path), "rb") as file, contextlib.redirect_stderr(io.StringIO()):
            statements = ast.parse(file.read()).body
        names: dict[str, Any] = {"__name__": "__main__" if is_main else "imported"}
        self.read_statements(statements, path, package, names)

    def read_statements(self, statements: list[ast.stmt], path: str, package: str, names: dict[str, Any]) -> None:
        for statement in statements:
            if isinstance(statement, ast.Import):
                for alias in statement.names:
                    if not self.read_module(alias.name):
                        self.execute(ast.copy_location(ast.Import([alias]), statement), path, names)
            elif isinstance(statement, ast.ImportFrom):
                name = resolve_name("." * statement.level + (statement.module or ""), package)
                if self.read_module(name):
                    for alias in statement.names:
                        self.read_module(f"{name}.{alias.name}")
                else:
                    self.execute(statement, path, names)
            elif isinstance(statement, ast.If) and is_written(statement.test, "__name__ == '__main__'"):
                is_main = names["__name__"] == "__main__"
                self.read_statements(statement.body if is_main else statement.orelse, path, package, names)
            elif isinstance(statement, ast.If) and last_name(statement.test) == "TYPE_CHECKING":
                self.read_statements(statement.orelse, path, package, names)
            elif loads_dotenv(statement, names):
                self.execute(statement, path, names)
            elif not does_nothing(statement):
                raise OwnCode(f"{os.path.relpath(path)}:{statement.lineno}")

    def read_module(self, name: str, is_main: bool = False) -> bool:
        """Reads a module of the project after its packages. For any other module, it returns False."""
        if name in self.own:
            return True
        package = name.rpartition(".")[0]
        if package and not self.read_module(package):
            return False
        if name in self.own:  # Its package has imported it.
            return True
        if package:
            spec = find_submodule(name, self.own[package].submodule_search_locations or [])
        else:
            spec = find_spec(name)
        if spec is None or not package and name != self.program_package and is_library_module(spec):
            return False
        self.own[name] = spec
        if spec.origin:
            is_package = spec.submodule_search_locations is not None
            self.read_file(spec.origin, spec.parent or "", is_main and not is_package)
        return True


def find_submodule(name: str, folders: Sequence[str]) -> Optional[ModuleSpec]:
    """Finds a module without importing its package."""
    found = PathFinder.find_spec(name.rpartition(".")[2], folders)
    if found is None:
        return None
    spec = ModuleSpec(name, None, origin=found.origin)
    if found.submodule_search_locations is not None:
        spec.submodule_search_locations = [os.path.join(folder, found.name) for folder in folders]
    return spec


def is_written(node: ast.expr, *sources: str) -> bool:
    return ast.dump(node) in [ast.dump(ast.parse(source, mode="eval").body) for source in sources]


def last_name(node: ast.expr) -> Optional[str]:
    return getattr(node, "id", None) or getattr(node, "attr", None)


def holds(node: ast.AST, *kinds: type) -> bool:
    return isinstance(node, kinds) or any(holds(child, *kinds) for child in ast.iter_child_nodes(node))


def loads_dotenv(statement: ast.stmt, names: dict[str, Any]) -> bool:
    """Finds a bare load_dotenv(). It sets only what is unset, so it keeps the placeholders, and may run twice."""
    is_imported = "dotenv" in names or getattr(names.get("load_dotenv"), "__module__", "") == "dotenv.main"
    return is_imported and (
        isinstance(statement, ast.Expr) and is_written(statement.value, "load_dotenv()", "dotenv.load_dotenv()")
    )


def does_nothing(statement: ast.stmt) -> bool:
    """Finds docstrings, constants, loggers and plain functions, which no library can notice."""
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return not statement.decorator_list and not holds(statement.args, ast.Call)
    if not isinstance(statement, (ast.Expr, ast.Assign, ast.AnnAssign)):
        return False
    if statement.value and is_written(statement.value, "logging.getLogger(__name__)"):
        return True
    return not holds(statement, ast.Call, ast.Attribute, ast.Subscript)


def rehearse() -> None:
    """Has the model SDKs answer made-up requests in memory, since they build most of themselves on first use."""
    call = {"id": "a", "call_id": "a", "name": "a", "arguments": "{}", "input": {}}
    text = {"type": "output_text", "text": "a", "annotations": []}
    message = {"type": "message", "id": "a", "role": "assistant", "status": "completed", "content": [text]}
    tool_calls = [{"id": "a", "type": "function", "function": call}]
    answer = {  # It has the fields of all three formats.
        "id": "a",
        "output": [{"type": "function_call", **call}, message],
        "choices": [{"index": 0, "message": {"role": "assistant", "content": "a", "tool_calls": tool_calls}}],
        "content": [{"type": "text", "text": "a"}, {"type": "tool_use", **call}],
        "usage": {"input_tokens": 1, "input_tokens_details": {}, "output_tokens_details": {}},
    }
    said = [{"role": "user", "content": "a"}]
    history = [*said, {"type": "function_call", **call}, {"type": "function_call_output", "output": "a"}, message]
    tool = {"type": "function", "name": "a", "parameters": {}, "function": {"name": "a"}}
    for name, client_class in ("openai", "OpenAI"), ("anthropic", "Anthropic"):
        sdk = sys.modules.get(name)
        if sdk is None:
            continue
        with contextlib.suppress(Exception):  # Another version of the SDK only starts more slowly.
            http = sys.modules[sdk.DefaultHttpxClient.__mro__[1].__module__.partition(".")[0]]
            in_memory = http.MockTransport(lambda _, http=http: http.Response(200, json=answer))
            with getattr(sdk, client_class)(api_key="a", http_client=http.Client(transport=in_memory)) as client:
                if name == "anthropic":
                    client.messages.create(model="a", max_tokens=1, messages=said, tools=[tool])
                else:
                    client.chat.completions.create(model="a", messages=said, tools=[tool])
                    client.responses.create(model="a", input=history, tools=[tool], include=[]).model_dump()
            import_module(http.__name__.replace("httpx", "httpcore"))
            import_module("anyio._backends._asyncio")


def defer_root_certificates() -> None:
    """Has a TLS context read a sound bundle of roots only once it is used.

    httpx makes a context for each client and each proxy, at 15 ms a time, and the gateway and the mocks need none.
    """
    ssl = sys.modules.get("ssl")
    if not ssl or not {"httpx", "httpx2"} & sys.modules.keys():
        return
    bundles = [os.getenv("SSL_CERT_FILE"), ssl.get_default_verify_paths().openssl_cafile]
    if find_spec("certifi"):
        bundles.append(import_module("certifi").where())
    load, lock, sound = ssl.SSLContext.load_verify_locations, _thread.allocate_lock(), set()
    for stamp, bundle in {fingerprint(path): path for path in bundles if path}.items():
        with contextlib.suppress(OSError):
            load(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), bundle)
            sound.add(stamp)

    def load_later(self: Any, cafile: Any = None, capath: Any = None, cadata: Any = None) -> None:
        if isinstance(cafile, str) and os.path.isabs(cafile) and cadata is None and fingerprint(cafile) in sound:
            vars(self).setdefault("deferred_roots", []).append((cafile, capath))
        else:
            load(self, cafile, capath, cadata)

    def after_loading(method: Any) -> Any:
        def call(self: Any, *args: Any, **options: Any) -> Any:
            with lock:
                for roots in vars(self).pop("deferred_roots", []):
                    load(self, *roots)
            return method(self, *args, **options)

        return call

    ssl.SSLContext.load_verify_locations = load_later
    for name in "_wrap_socket", "_wrap_bio", "get_ca_certs", "cert_store_stats":
        setattr(ssl.SSLContext, name, after_loading(getattr(ssl.SSLContext, name)))


def warm_up(importer: Importer, randomness: Randomness) -> Guard:
    """Brings the interpreter to the state from which every case starts."""
    unread, feed = os.pipe()
    os.write(feed, b"?")
    os.close(feed)
    os.dup2(unread, 0)
    os.close(unread)

    guard = Guard()
    gc.disable()  # Imports make little garbage, and looking for it takes a third of their time.
    with randomness.watch(), ExitWork().watch():
        importer.read_program()
    guard.check_imports()
    rehearse()
    defer_root_certificates()
    guard.check_process()
    if os.read(0, 1) != b"?":
        decline("a library reads standard input when it is imported")
    sys.stdout.flush()
    sys.stderr.flush()
    gc.freeze()  # A collection in a fork would copy every page that holds one of these objects.
    gc.enable()
    return guard


def serve(guard: Guard, importer: Importer, installation: Installation) -> list[str]:
    """Forks for each order. It returns only in a fork, with the arguments of the program."""
    BATON.send(os.fsencode("ready " + importer.place))
    while True:
        order, attached, _, _ = BATON.recvmsg(1 << 17, _socket.CMSG_LEN(3 * 4))
        if not order:
            os._exit(0)
        if order == b"folders":
            for folder in installation.folders(importer.files):
                BATON.send(os.fsencode("folder " + folder))
            BATON.send(b"end")
            continue
        guard.check_files()
        if order == b"check" or importer.is_edited():
            importer.read_again()
        if order == b"check":
            installation.check()
            BATON.send(os.fsencode("ready " + importer.place))
            continue
        streams = memoryview(attached[0][2]).cast("i")
        pid = fork()
        if pid == 0:
            os.setsid()
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
                os.close(stream)
            BATON.send(b"started %d" % os.getpid())
            BATON.close()
            return [os.fsdecode(word) for word in order.split(b"\0")[1:]]
        for stream in streams:
            os.close(stream)
        BATON.send(b"ended %d" % os.waitpid(pid, 0)[1])


def run(module: str, path: str) -> int:
    """Runs the program as the interpreter would, and returns its exit status, or minus a signal's number."""
    try:
        if module:
            sys.modules["runpy"]._run_module_as_main(module)
        else:
            with open(path, "rb") as file:
                code = compile(file.read(), path, "exec")
            exec(code, vars(sys.modules["__main__"]))
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # The first frame is this one.
        sys.excepthook(type(error), error, error.__traceback__)
        return -signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1
    return 0


def finish(status: int) -> NoReturn:
    """Ends as the interpreter would, except that it does not take the libraries apart, which is slow."""
    try:
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        made = gc.get_objects()  # These are the case's own, since the others are frozen.
        kinds = {kind for kind in set(map(type, made)) if hasattr(kind, "__del__")}
        left = [item for item in made if type(item) in kinds]
        files = [item for item in left if issubclass(type(item), io.IOBase)]
        for item in left:
            if not issubclass(type(item), io.IOBase):
                with contextlib.suppress(Exception):
                    item.__del__()
        for file in filter(None, [*reversed(files), sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__]):
            with contextlib.suppress(Exception):
                file.flush()
        for file in reversed(files):  # A wrapper, such as a GzipFile, is newer than the file beneath it.
            with contextlib.suppress(Exception):
                file.close()
        if "ctypes" in sys.modules:
            sys.modules["ctypes"].CDLL(None).fflush(None)
        if status < 0:
            signal.signal(-status, signal.SIG_DFL)
            os.kill(os.getpid(), -status)
    finally:
        os._exit(status)


def main() -> NoReturn:
    module = sys.argv.pop(2) if sys.argv[1] == "-m" else ""
    del sys.argv[0]
    path = os.path.join(os.getcwd(), sys.argv[0])
    program = types.ModuleType("__main__")
    vars(program).update(__builtins__=builtins)
    if sys.version_info < (3, 14):  # From then on annotations are lazy, and an empty dict would hide them.
        program.__annotations__ = {}
    if not module:
        loader = SourceFileLoader("__main__", path)
        vars(program).update(__file__=path, __cached__=None, __loader__=loader)
    forget_own_imports()
    if SEARCHES_OWN_FOLDER:
        sys.path.insert(0, os.getcwd() if module else os.path.dirname(os.path.realpath(path)))
    if module:
        import_module("runpy")  # So does the interpreter under -m.
    this_module = sys.modules["__main__"]  # noqa: F841 (It must outlive its entry.)
    sys.modules["__main__"] = program

    importer, installation, randomness = Importer(module, path), Installation(), Randomness()
    guard = warm_up(importer, randomness)
    installation.note_files(importer.files)
    sys.argv[1:] = serve(guard, importer, installation)
    randomness.seed_again()
    finish(run(module, path))


main()
