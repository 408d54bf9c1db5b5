"""The parts of a chat completion that Riffle reads. The official client does not validate what a server sends."""

from pydantic import BaseModel, Field


class Alternative(BaseModel):
    logprob: float | None = None


class Token(Alternative):
    top_logprobs: list[Alternative] | None = None


class LogProbabilities(BaseModel):
    content: list[Token] | None = None


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message = Message()
    finish_reason: str | None = None
    logprobs: LogProbabilities | None = None


class Usage(BaseModel):
    prompt_tokens: int = Field(default=0, ge=0, lt=2**40)
    completion_tokens: int = Field(default=0, ge=0, lt=2**40)


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


class Rejection(BaseModel):
    """The server will not take this one prompt, and charges nothing. Other prompts may work."""

    is_too_long: bool
    """If not, its content filter objected."""
