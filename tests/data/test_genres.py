from data.genres import LABELS, find_label, split_labels


def test_every_label_finds_itself_in_any_case():
    assert [find_label(label.upper()) for label in LABELS] == list(LABELS)


def test_a_mixed_list_is_sorted_respelt_and_loses_nothing():
    names = ["Shounen", "Thriller", "Suspense", "Idols (Male)", "Brand New Theme", " ", "action"]
    assert split_labels(names) == (("Suspense", "Action"), ("Idols (Male)", "Brand New Theme"), ("Shounen",))
