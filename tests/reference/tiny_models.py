"""One small model in the files of each toolkit. The configuration comes first."""

ARPA = """\\data\\
ngram 1=7
ngram 2=3

\\1-grams:
-2.5\t<unk>
-99\t<s>\t-0.5
-1.0\t</s>
-1.1\tA\t-0.3
-1.2\tB\t-0.2
-1.3\tof
-1.4\t&apos;s

\\2-grams:
-0.4\t<s> B
-0.3\tB of
-0.2\tA </s>

\\end\\
"""

MOSES = {
    "moses.ini": """[input-factors]
0
[mapping]
0 T 0
1 T 1
[search-algorithm]
3
[max-chart-span]
10
1000
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=Rules num-features=2 path=rules table-limit=20
PhraseDictionaryMemory name=Glue num-features=1 path=glue
KENLM name=LM0 factor=0 path=lm.arpa order=2
[weight]
LM0= 0.5
WordPenalty0= -0.3
PhrasePenalty0= 0.2
Rules= 0.7 0.01
Glue= -0.9
""",
    "rules": """a [X] ||| A [X] ||| 0.5 0.25 ||| 0-0 ||| 4 2 1
b [X] ||| B [X] ||| 0.4 0 ||| 0-0
&apos;s [X] ||| &apos;s [X] ||| 1 1
drop [X] ||| [X] ||| 0.1 1 |||
[X][X] de [X][X] [X] ||| [X][X] of [X][X] [X] ||| 0.8 1 ||| 0-2 1-1 2-0 ||| 1 1 1 ||| |||
""",
    "glue": """<s> [X] ||| <s> [S] ||| 1 ||| 0-0 ||| 0 ||| |||
[X][S] </s> [X] ||| [X][S] </s> [S] ||| 1 ||| 0-0 1-1 ||| 0 ||| |||
[X][S] [X][X] [X] ||| [X][S] [X][X] [S] ||| 2.718 ||| 0-0 1-1 ||| 0 ||| |||
""",
    "lm.arpa": ARPA,
}

PHRASES = {
    "moses.ini": """[mapping]
0 T 0
[distortion-limit]
3
[feature]
WordPenalty
UnknownWordPenalty
PhrasePenalty
PhraseDictionaryMemory name=Phrases num-features=2 path=phrases
Distortion
LexicalReordering name=Order type=wbe-msd-bidirectional-fe-allff num-features=6 path=reordering
KENLM name=LM0 factor=0 path=lm.arpa order=2
[weight]
LM0= 0.5
WordPenalty0= -0.3
PhrasePenalty0= 0.2
Phrases= 0.7 0.01
Distortion0= 0.05
Order= 0.11 0.12 0.13 0.14 0.15 0.16
""",
    "phrases": """b ||| B ||| 0.4 0 ||| 0-0
a ||| A ||| 0.5 0.25 ||| 0-0 ||| 4 2 1
de b ||| B of ||| 0.8 1 ||| 0-1 1-0 ||| 1 1 1 ||| |||
&apos;s ||| &apos;s ||| 1 1
""",
    "reordering": """a ||| A ||| 0.2 0.7 0.1 0.5 0.3 0.2
a ||| B ||| 0.9 0.05 0.05 0.9 0.05 0.05
de b ||| B of ||| 0.15 0.25 0.6 0.05 0.85 0.1
""",
    "lm.arpa": ARPA,
}

CDEC = {
    "cdec.ini": """formalism=scfg
grammar=rules
weights=weights
add_pass_through_rules=true
feature_function=WordPenalty
feature_function=KLanguageModel lm.arpa
""",
    "weights": """# tuned
WordPenalty -0.3
LanguageModel 0.5
LanguageModel_OOV=-1.5
Glue -0.9
PassThrough -4
PhraseModel_0 -0.7
PhraseModel_1 -0.1
words 0.25
""",
    "rules": """[X] ||| a ||| A ||| 0.5 0.25 ||| 0-0
[X] ||| b ||| B ||| words=2;3
[X] ||| bad ||| B ||| 900
[X] ||| [X] de [X] ||| [2] of [1] ||| 0.125
""",
    "lm.arpa": ARPA,
}

JOSHUA = {
    "joshua.config": """tm = thrax -owner pt -maxspan 12 -path rules
tm = thrax glue -1 glue
feature-function = LanguageModel -lm_type kenlm -lm_order 2 -lm_file lm.arpa
Feature_Function = OOVPenalty
feature-function = WordPenalty
mark_oovs = false
lm_0 0.5
tm_pt_0 0.7
tm_pt_1 0.1
Named 0.25
tm_glue_0 -0.9
WordPenalty -0.3
OOVPenalty 0.04
""",
    "rules": """[X] ||| a ||| A ||| 0.5 0.25
[X] ||| b ||| B ||| Named=2 3
[X] ||| bad ||| B ||| 900
[X] ||| # ||| A ||| 1
[X] ||| [X,1] de [X,2] ||| [X,2] of [X,1] ||| 0.125
""",
    "glue": """[GOAL] ||| <s> ||| <s> ||| 0
[GOAL] ||| [GOAL,1] [X,2] ||| [GOAL,1] [X,2] ||| -1
[GOAL] ||| [GOAL,1] </s> ||| [GOAL,1] </s> ||| 0
""",
    "lm.arpa": ARPA,
}

MODELS = {"moses": MOSES, "cdec": CDEC, "joshua": JOSHUA, "phrases": PHRASES}


def write_model(write, toolkit, *changes):
    """Each change is (file, old text, new text). Returns the configuration's path."""
    files = dict(MODELS[toolkit])
    for name, old, new in changes:
        assert old in files.get(name, "")
        files[name] = files.get(name, "").replace(old, new, 1)
    config, *_ = [write(f"{toolkit}/{name}", text) for name, text in files.items()]
    return config
