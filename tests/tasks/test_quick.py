import glassnet


def test_the_quick_preset_reads_nearly_99_digits_in_100_after_one_epoch():
    model = glassnet.train(glassnet.mnist(), preset="quick")
    assert len(model.history) == 1 and model.evaluation.score > 0.988
