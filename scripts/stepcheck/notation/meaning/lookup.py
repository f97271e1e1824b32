"""What a name means: a bound variable, a declared symbol, a definition or a constant."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.notation import tree
from stepcheck.notation.errors import AmbiguousError, UndeclaredError, UnreadableError
from stepcheck.notation.meaning import build, indices, laws, sets, subsets
from stepcheck.notation.meaning.context import Env, rule
from stepcheck.notation.scope.givens import UNWRITTEN, Given, family_key, index_letters
from stepcheck.notation.sizes import ONE, SCALAR, Shape, Size
from stepcheck.notation.syntax import nodes, spellings
from stepcheck.notation.syntax.atoms import undeclared
from stepcheck.notation.syntax.names import Signature, as_name
from stepcheck.notation.syntax.nodes import Node
from stepcheck.notation.syntax.queries import free_names
from stepcheck.notation.syntax.scanner import scan
from stepcheck.notation.syntax.tokens import spell
from stepcheck.notation.walk import descendants, free_symbols, has_outer_variable

IDENTITIES = ("I", r"\mathbb{I}", r"\mathrm{Id}")


def name(node: nodes.Name, env: Env) -> tree.Expr:
    text, table = node.name, env.table
    if text in env.local:
        return env.local[text]
    is_plain = text in env.held or text in table.entries or text == r"\pi"
    key = text if is_plain else family_key(text)
    if key in env.held or key in table.entries:
        _refuse_bound_label(key, env)
        _refuse_moving_argument(key, env)
        value = whole(key, node, env)
        refuse_entry_of_vector(key, value, env)
        if has_rows(key, value, env):
            raise UnreadableError(f"{text} is a family of vectors and needs an index: {text}_i")
        if key != text:
            env.context.whole_families[value.shape.rows] = text
        return value
    if signatures := table.vocabulary.functions.get(text):
        unknown = table.find(signatures[0].key, "function")
        if unknown and (point := unwritten_argument(unknown, env)):
            return env.value(nodes.Apply(unknown.name, (point,), offset=node.offset))
        if signatures[1:] or signatures[0].indices or unknown:
            example = signatures[0].key.replace(UNWRITTEN, "")
            raise AmbiguousError(f"{text} needs its arguments, as in {example}")
        return env.value(at_parameters(signatures[0], node.offset))
    if text in env.loose:
        if text in env.outer:
            message = f"{text} may be the index outside this definition or any index: "
            raise AmbiguousError(message + f"give the defined name the subscript {text}")
        return indices.free_index(text, None, node, env)
    if text in ("e", r"\pi"):
        return tree.Constant("e" if text == "e" else "pi")
    if text in IDENTITIES:
        if (size := env.unknown(node, "the size of I", "I_N")) == ONE:
            raise AmbiguousError("only the number 1 fits here: check the shapes, or write I_N")
        return identity(size)
    if text == r"\Omega" and any(map(table.is_random, table.entries)):
        return subsets.as_set(build.number(1), env)
    unbarred = text.removeprefix(r"\bar{").removesuffix("}")
    if table.is_random(unbarred) and subsets.is_set(value := whole(unbarred, node, env), env):
        return subsets.complement(value, env)
    raise undeclared(text, node.offset)


def unwritten_argument(function: Given, env: Env) -> nodes.Name | None:
    """In (fg)' = f'g + fg', each function of a number is taken at the claim's one variable."""
    names = env.context.learnt.variables
    is_plain = len(function.parameters) == len(names) == 1 and not function.has_axes
    return nodes.Name(min(names)) if is_plain and not env.context.open_givens else None


def at_parameters(signature: Signature, offset: int) -> nodes.Apply:
    """A bare L stands for L(w)."""
    arguments = tuple(nodes.Name(each, offset=offset) for each in signature.parameters)
    indices = nodes.Subscripts(tuple(nodes.Name(each) for each in signature.indices))
    return nodes.Apply(signature.key, arguments, indices, offset=offset)


def identity(size: Size) -> tree.Expr:
    return build.number(1) if size == ONE else tree.Identity(size)


def _refuse_bound_label(key: str, env: Env) -> None:
    """If w_t is a name of its own, a sum over t would not move it."""
    bound = env.outer.union(env.local)
    written = as_name(scan(key).tokens) if bound and key in env.table.entries else None
    if written and key not in env.parameters:
        script = (*written.lower, *written.upper)
        letters = {token.text for token in script if token.is_letter}
        if letters and letters <= bound and (len(letters) == 1 or index_letters(written)):
            raise AmbiguousError(
                f"{key} may be the one declared name or change with the index: "
                rf"declare them all, as in {written.base}_1, \dots, {written.base}_N"
            )


def _refuse_moving_argument(key: str, env: Env) -> None:
    """The random variable N(t) is one name, too."""
    if not key.endswith(")"):
        return
    written = as_name(scan(key[key.index("(") + 1 : -1]).tokens)
    argument = written.name if written else ""
    if argument in (*env.outer, *env.local, *env.held) or env.table.is_random(argument):
        message = f"{key} is one random variable, and would not follow {argument}: define it"
        raise AmbiguousError(message)


def refuse_entry_of_vector(key: str, value: tree.Expr, env: Env) -> None:
    """A number w_1 := 5 beside a vector w would not be the entry that it looks like."""
    base, _, place = key.partition("_")
    vector = env.table.find(base, "declaration")
    is_number = value.shape == SCALAR and env.table.find(key, "definition")
    if is_number and place.isdigit() and place != "0" and vector and vector.has_axes:
        message = f"{key} may be a name of its own or an entry of {base}: write = for the entry"
        raise AmbiguousError(message)


def require_not_built_on(
    name: str, body: tree.Expr, env: Env, only_if_renamed: bool = False
) -> None:
    """After u := x^2, an x beside u would stay fixed in an integral or a limit over u. A name that
    is built from several, as w := X^+ y is, may still be the variable of a minimum."""
    if name not in env.held and env.table.find(name, "definition"):
        sources = free_symbols(current(name, Node(), env))
        is_renamed = len(sources) == 1 and sources[0].shape == SCALAR
        shared = [each.name for each in free_symbols(body) if each in sources]
        if shared and (is_renamed or not only_if_renamed):
            raise AmbiguousError(
                f"{shared[0]} may be held fixed here or follow {name}: "
                f"write the expression in terms of {name}"
            )


def require_whole_name(name: str, env: Env) -> None:
    """A variable x_1 would not move the entry of a vector x, nor a variable x the family x_i."""
    base, has_script, _ = name.partition("_")
    keys = (base, base.upper(), family_key(base)) if has_script else (family_key(name),)
    if not env.is_taken(name) and (taken := next(filter(env.is_taken, keys), None)):
        raise AmbiguousError(
            f"{name} may be a new variable or belong to {taken.removesuffix('_')} of the givens: "
            "declare it by itself, or use another letter"
        )


def has_rows(key: str, value: tree.Expr, env: Env) -> bool:
    """Whether the value is a family of vectors, kept as the rows of a matrix."""
    is_indexed = any(len(given.indices) == 1 for given in env.table.entries.get(key, ()))
    return is_indexed and key not in env.parameters and value.shape.columns != ONE


def whole(key: str, at: Node, env: Env) -> tree.Expr:
    if key in env.local or key in env.held:
        return env.local.get(key) or env.held[key]
    if key not in env.table.entries:
        raise undeclared(key, at.offset)
    if not (definition := only(key, "definition", env)):
        return _symbol(key, at, env)
    if key not in env.expanded:
        with env.context.inside(definition, at.offset):
            inner = inside_definition(definition, env, key)
            body = tabulated(definition, inner)
            for given in env.table.entries[key]:
                if given.kind == "declaration" and (given.link.right[1:] or not given.is_random):
                    shape = sets.declared_shape(given, env.root(key))
                    env.require_shape(body.shape, shape, f"{key} is declared with another shape")
            build.require_small(body, env.context)
        is_best = isinstance(body, tree.Optimum) and not has_outer_variable(body)
        if is_best and any(isinstance(each, tree.Apply) for each in descendants(body)):
            env.context.implied.append(tree.Compare(body, "=", body))  # it is attained
        env.expanded[key] = tree.Named(key, body) if env.keeps_names else body
    return env.expanded[key]


def current(key: str, at: Node, env: Env) -> tree.Expr | None:
    """What a name means here, if anything. Asking does not make a step rest on its givens."""
    used = set(env.context.used)
    try:
        return whole(key, at, replace(env, local={}))
    except (UndeclaredError, UnreadableError):
        return None
    finally:
        env.context.used = used


def only(key: str, kind: str, env: Env) -> Given | None:
    """The one definition or law of a name."""
    givens = [each for each in env.table.entries.get(key, ()) if each.kind != "declaration"]
    if any(each.link.right != givens[0].link.right for each in givens):
        both = " and ".join(dict.fromkeys(each.latex for each in givens))
        raise AmbiguousError(f"{key} is defined twice in one block: {both}")
    return givens[0] if givens and givens[0].kind == kind else None


def inside_definition(definition: Given, env: Env, path: str) -> Env:
    loose = loose_letters(env.table.syntax(definition), env)
    outer = env.outer.union(env.local)
    return replace(env, local={}, parameters=frozenset(), loose=loose, outer=outer, path=path)


def loose_letters(node: Node, env: Env) -> frozenset[str]:
    """The undeclared letters that stand as subscripts."""
    letters = free_names(node, only_indices=True) | (free_names(node) & set(env.table.ranges))
    return frozenset(
        e for e in letters if len(e) == 1 and e.islower() and e not in env.table.entries
    )


def own_range(given: Given, letter: str, env: Env) -> nodes.Range | None:
    bounds = next((each for each in given.link.qualifiers.ranges if each.letter == letter), None)
    return indices.range_node(bounds, env) if bounds else None


def tabulated(definition: Given, env: Env) -> tree.Expr:
    """A definition's body; with indices, the vector or matrix of all its values."""
    node = env.table.syntax(definition)
    if definition.link.qualifiers.conditions:
        raise UnreadableError(r"a definition holds always: write its cases with \begin{cases}")
    if not definition.indices:
        return env.value(node)
    letters = definition.indices
    counters = [indices.counter(e, own_range(definition, e, env), node, env) for e in letters]
    body = env.binding({e: c[2] for e, c in zip(letters, counters, strict=True)}).value(node)
    (row, rows, _), (column, columns, _) = counters[0], counters[-1]
    if len(letters) == 1:
        column, columns = env.context.fresh("j", integer=True), body.shape.rows
    if body.shape != SCALAR and (len(letters) > 1 or not build.is_column(body.shape)):
        raise UnreadableError(f"{definition.name} needs its index here")
    return tree.Table(row, column, Shape(rows, columns), build.entry(body, column, build.number(1)))


def _symbol(key: str, at: Node, env: Env) -> tree.Expr:
    context, root = env.context, env.root(key)
    givens = env.table.entries[key]
    if key not in context.symbols:
        only(key, "law", env)
        shapes = []
        # "Is a random variable" leaves the shape to another given, if there is one.
        shaped = [each for each in givens if each.link.right[1:] or not each.is_random] or givens
        context.used.update(givens)
        for given in shaped:
            with context.inside(given, at.offset):
                shapes.append(laws.declared_shape(given, root))
                why = f"{key} is declared with two shapes"
                root.require_shape(shapes[-1], shapes[0], why)
                if isinstance(domain := env.table.syntax(given), nodes.Range) and not given.indices:
                    context.spans[key] = indices.limits(domain, root)[2]
        is_integer = any(sets.is_integer(env.table.syntax(given)) for given in givens)
        text = key.removesuffix("_")
        text = rf"{text}_{{\cdot}}" if text != key and text in env.table.entries else text
        kinds = {spell(given.link.right[:1]) for given in givens}
        context.symbols[key] = tree.Symbol(text, shapes[0], is_integer, spellings.SUBSETS in kinds)
        if env.table.is_random(key) and not env.table.find(key, "law"):
            context.symbols[key] = tree.Random(text, shapes[0], spellings.EVENTS in kinds)
    return context.symbols[key]


RULES = [rule(nodes.Name, name)]
