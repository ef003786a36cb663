import pytest

from tandem_agents.dialogue import calls_for_help


@pytest.mark.parametrize(
    "answer",
    [
        "Help!",
        "No.",
        "No, I'm not.",
        "No, help me",
        "I have fallen and I can\u2019t get up",
        "I don't feel well",
        "I am not OK",
        "Yes, but my hip HURTS",
    ],
)
def test_trouble_is_a_call_for_help(answer):
    assert calls_for_help(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "Yes, I'm fine, thank you.",
        "I don't need any help",
        "No help needed",
        "No problem, I'll be fine",
        "Nothing hurts",
        "I was asleep, my dear fellow. That was helpful.",
    ],
)
def test_other_answers_are_not(answer):
    assert not calls_for_help(answer)
