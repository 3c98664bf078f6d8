"""Leaks of random strength, planted in a clean table or corpus so that the true score is known."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator


class Planted(NamedTuple):
    """`given` is what the user has. The true score is that of `honest`, split by `groups` or in row order."""

    given: pd.DataFrame
    honest: pd.DataFrame
    groups: np.ndarray | None = None
    in_order: bool = False


def _codes(table: pd.DataFrame, random: Generator, most_wrong: float) -> np.ndarray:
    """The classes as numbers, some of them drawn again at random."""
    codes = pd.factorize(table.label)[0]
    return np.where(
        random.random(len(codes)) < random.uniform(0, most_wrong), random.permutation(codes), codes
    )


def _rarest(table: pd.DataFrame) -> np.ndarray:
    return (table.label == table.label.value_counts().index[-1]).to_numpy()


def recoded_label(table: pd.DataFrame, random: Generator) -> Planted:
    return Planted(table.assign(desk=[f"desk {each}" for each in _codes(table, random, 0.15)]), table)


def scores_that_hide_each_other(table: pd.DataFrame, random: Generator) -> Planted:
    codes, noise = _codes(table, random, 0), random.uniform(0.05, 0.35)
    later = {f"later{n}": codes + random.normal(0, noise, len(codes)) for n in range(random.integers(1, 4))}
    return Planted(table.assign(**later), table)


def flags(table: pd.DataFrame, random: Generator) -> Planted:
    count = random.integers(1, 5)
    cause = random.integers(count, size=len(table))
    is_set = _rarest(table) & (random.random(len(table)) < random.uniform(0.4, 1.2))
    size = random.choice([np.ones(len(table)), random.lognormal(size=len(table)).round(2)])
    rest = random.choice([0, np.nan])
    return Planted(
        table.assign(**{f"cause{n}": np.where(is_set & (cause == n), size, rest) for n in range(count)}),
        table,
    )


def relation(table: pd.DataFrame, random: Generator) -> Planted:
    n, codes = len(table), _codes(table, random, 0.1)
    due = random.integers(1000, 50_000, n)
    if random.random() < 0.5:
        return Planted(
            table.assign(due=due, paid=np.where(codes == 0, due, (due * random.random(n)).round())), table
        )
    total = codes + random.random(n)
    parts = {f"part{each}": random.normal(size=n).round(3) for each in range(random.integers(1, 3))}
    return Planted(table.assign(**parts, last_part=(total - sum(parts.values())).round(3)), table)


def counter(table: pd.DataFrame, random: Generator) -> Planted:
    table = table.sort_values("label", kind="stable", ignore_index=True)
    numbers = random.integers(1, random.integers(2, 6), len(table)).cumsum()
    return Planted(table.assign(**{random.choice(["n", "ref", "RecordID", "nummer"]): numbers}), table)


def _visits(table: pd.DataFrame, random: Generator, share_steady: float) -> tuple[pd.DataFrame, np.ndarray]:
    """Several rows for each of some subjects. Some columns stay, and the others get noise."""
    count = random.integers(2, 7)
    subjects = table.sample(min(len(table), 900 // count), random_state=random)
    subject = np.repeat(
        np.arange(len(subjects)), random.integers(max(2, count - 1), count + 2, len(subjects))
    )
    rows, noise = subjects.iloc[subject].reset_index(drop=True), random.uniform(0.02, 0.3)
    for name in _measurements(rows):
        if random.random() >= share_steady:
            scale = (1 if share_steady else noise) * rows[name].std()
            rows[name] = (rows[name] + random.normal(0, scale, len(rows))).round(4)
    order = random.permutation(len(rows)) if random.random() < 0.5 else np.arange(len(rows))
    return rows.iloc[order].reset_index(drop=True), subject[order]


def _measurements(table: pd.DataFrame) -> list[str]:
    return [
        name for name in table.drop(columns="label").select_dtypes("number") if table[name].nunique() > 10
    ]


def repeated_id(table: pd.DataFrame, random: Generator) -> Planted:
    rows, subject = _visits(table, random, random.choice([0, 0.6]))
    ids = subject + 100 if random.random() < 0.5 else [f"K{each}" for each in subject]
    return Planted(
        rows.assign(**{random.choice(["id", "patient", "unit_id", "who", "nummer"]): ids}), rows, subject
    )


def compound_id(table: pd.DataFrame, random: Generator) -> Planted:
    rows, subject = _visits(table, random, random.choice([0, 0.6]))
    form, visit = (
        random.choice(["P{}_{}", "{}-{}x", "S{:03}T{}", "lab/{}/{}.png"]),
        pd.Series(subject).groupby(subject).cumcount(),
    )
    return Planted(
        rows.assign(sample=[form.format(*each) for each in zip(subject, visit, strict=True)]), rows, subject
    )


def unnamed_subjects(table: pd.DataFrame, random: Generator) -> Planted:
    rows, subject = _visits(table, random, 0.6)
    return Planted(rows, rows, subject)


def added_noise(table: pd.DataFrame, random: Generator) -> Planted:
    rows, subject = _visits(table, random, 0)
    return Planted(rows, rows, subject)


def _oversampled(table: pd.DataFrame, random: Generator) -> tuple[pd.DataFrame, pd.DataFrame, int]:
    """The table with a class that is rare, that class's rows, and how many rows to make of them."""
    is_rare = _rarest(table)
    rare = table[is_rare].head(max(20, int(random.uniform(0.1, 0.4) * (~is_rare).sum())))
    n_made = int(random.uniform(0.5, 1) * max(table.label.value_counts().max() - len(rare), len(rare)))
    return pd.concat([table[~is_rare], rare]), rare, n_made


def copied_rows(table: pd.DataFrame, random: Generator) -> Planted:
    table, rare, n_made = _oversampled(table, random)
    given = pd.concat([table, rare.sample(n_made, replace=True, random_state=random)])
    return Planted(given.sample(frac=1, random_state=random), table)


def smote(table: pd.DataFrame, random: Generator) -> Planted:
    from imblearn.over_sampling import SMOTE

    table = (
        pd.get_dummies(table.drop(columns="label"), dtype=int)
        .pipe(lambda x: x.fillna(x.median()))
        .assign(label=table.label)
    )
    table, rare, n_made = _oversampled(table, random)
    sampler = SMOTE(
        sampling_strategy={rare.label.iloc[0]: len(rare) + n_made}, random_state=int(random.integers(99))
    )
    x = table.drop(columns="label")
    x, y = sampler.fit_resample(x.astype(float) if random.random() < 0.5 else x, table.label)
    return Planted(
        x.round(random.choice([2, 4, 9])).assign(label=y).sample(frac=1, random_state=random), table
    )


def spells(table: pd.DataFrame, random: Generator) -> Planted:
    length = random.integers(8, max(10, len(table) // 8))
    spell = table.groupby("label").cumcount() // length * 100 + pd.factorize(table.label)[0]
    place = pd.Series(random.random(spell.max() + 1))[spell].to_numpy()
    place = np.where(random.random(len(table)) < random.uniform(0, 0.2), random.random(len(table)), place)
    table = table.iloc[np.argsort(place, kind="stable")]
    table = table.assign(date=pd.date_range("2019-01-01", periods=len(table)))
    return Planted(
        table.sample(frac=1, random_state=random) if random.random() < 0.5 else table, table, in_order=True
    )


def class_name(corpus: pd.DataFrame, random: Generator) -> Planted:
    names = corpus.label.map({each: f"topic{chr(97 + n)}" for n, each in enumerate(corpus.label.unique())})
    corpus = corpus.assign(label=names)
    form = random.choice(["【{name}】{text}", "{name}: {text}", "{text} ({name})", "{start} {name} {end}"])
    marked = [
        form.format(name=name, text=text, start=text[:9], end=text[9:])
        for name, text in zip(names, corpus.text, strict=True)
    ]
    return Planted(
        corpus.assign(
            text=np.where(random.random(len(corpus)) < random.uniform(0.2, 1), marked, corpus.text)
        ),
        corpus,
    )


def header(corpus: pd.DataFrame, random: Generator) -> Planted:
    form = random.choice(
        ["Category: {}\n", "【栏目】{}\n", "Desk: {}\n", "http://{}.example.com/1\n", "{}\n"]
    )
    lines = np.array(
        [form.format(f"desk{chr(97 + each)}") for each in pd.factorize(corpus.label)[0]], dtype=object
    )
    return Planted(
        corpus.assign(
            text=np.where(random.random(len(corpus)) < random.uniform(0.4, 1), lines, "") + corpus.text
        ),
        corpus,
    )


def augmented(corpus: pd.DataFrame, random: Generator) -> Planted:
    count, share = random.integers(2, 6), random.uniform(0.05, 0.4)
    corpus, is_spaced = corpus.head(1200 // count), corpus.text.iloc[0].isascii()
    pieces = [
        text.split() if is_spaced else [text[at : at + 2] for at in range(0, len(text), 2)]
        for text in corpus.text
    ]
    words = [word for each in pieces for word in each]
    texts = [
        (" " * is_spaced).join(
            words[random.integers(len(words))] if copy and random.random() < share else word for word in each
        )
        for each in pieces
        for copy in range(count)
    ]
    rows = pd.DataFrame({"text": texts, "label": np.repeat(corpus.label.to_numpy(), count)})
    return Planted(rows, rows, np.arange(len(rows)) // count)


Leak = Callable[[pd.DataFrame, Generator], Planted]
IN_TABLES: tuple[Leak, ...] = (
    *(recoded_label, scores_that_hide_each_other, flags, relation, counter, repeated_id, compound_id),
    *(unnamed_subjects, added_noise, copied_rows, smote, spells),
)
IN_TEXTS: tuple[Leak, ...] = (class_name, header, augmented, copied_rows)
