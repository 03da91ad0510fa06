from click.testing import CliRunner

from bot.cli.main import renga


def test_the_sample_answers_a_newcomer_and_stays_out_of_their_counts(address):
    typed = "!say goose\nwe like plums\n!say plums as:me\n!stats\n"
    result = CliRunner().invoke(renga, ["chat"], input=typed, env={"RENGA_DATABASE": address})
    sample, own, stats = result.stdout.splitlines()
    assert "goose" in sample.lower() and "made-up" in result.stderr
    assert "plums" in own
    assert "1 message," in stats
