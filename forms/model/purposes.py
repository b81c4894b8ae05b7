"""Why a step was asked. Steps are stored with these words, and tactics know each other's work by them."""

# Ways in.
NONSENSE = "nonsense"  # a word that is meant to find nothing
SEED, WILDCARD = "seed", "wildcard"
DEFAULTS = "defaults"  # the form as it was served
AS_IT_STANDS = "as it stands"  # the list that the form's page shows by itself
WITNESS = "witness"  # a word of one of its records
WIDEN = "widen"  # the farthest values in place of those that it was served with

# Probes of how an input behaves.
TEMPLATE_PROBE, RANGE_PROBE = "template probe", "range probe"
DAY_PROBE = "day probe"  # a date whose day could be taken for its month
GROUP_PROBE = "checkbox probe"  # every box of a group, or none
INNER_PROBE, HEAD_PROBE, WORD_PROBE = "substring probe", "prefix probe", "word probe"
OR_PROBE, NOT_PROBE = "OR probe", "NOT probe"
TRUNCATION_PROBE = "truncation probe"  # the beginning of a word, and a wildcard
LETTER_PROBE = "letter probe"  # one character, repeated up to the shortest value that the box takes
BOX_PROBES = INNER_PROBE, HEAD_PROBE, WORD_PROBE, OR_PROBE, NOT_PROBE, TRUNCATION_PROBE, LETTER_PROBE

# The tree of slices.
SPLIT, REORDER = "split", "reorder"
MORE_VALUES = "more values"  # of a facet whose list is cut short
MODE = "mode"  # another setting of an input that has no "any"

# Guesses.
COMBINATION = "combination"  # of inputs that yield nothing alone
STARTER = "starter"  # a common word, while the box has found nothing
CAPTION = "caption"  # of a link on the form's page, which may lead to a record
VALUE = "value"  # from the LVS table
KEYWORD, FREQUENT, ANY_OF = "keyword", "frequent term", "any of"
FAIR_SAMPLE = "sample"  # a word drawn by lot, for the estimate of what is missing

# Tests of earlier answers.
CHECK = "check"  # a narrower query, or another order, of a list that looks whole
OMISSION = "omission"  # a word, number or option that may lift a filter which the site keeps to itself
CANARY = "canary"  # a query that is known to work
CONTROL = "control"  # a list read once more before records are called removed
TRIAL = "trial"  # a query without a held value, or with another: its rows are outside the scope
OTHER_ENCODING = "encoding probe"

# Pages that are read again or aside, and leave their list where it was.
RECOUNT = "recount"  # the head of a list, for its total as it is now and for the records added since
STEP_BACK = "step back"  # the pages before one whose total had fallen
REREAD = "reread"  # one that could not be accounted for in an earlier run
SIDE_LOOK = "side look"  # at the first page of a sideline, for records that the list lacks
REREADINGS = RECOUNT, STEP_BACK, REREAD, SIDE_LOOK

# Queries of our own making, without which a crawl can go on.
DISPENSABLE = WILDCARD, *BOX_PROBES, STARTER, CAPTION, KEYWORD, FREQUENT, ANY_OF, FAIR_SAMPLE, CHECK, OMISSION
