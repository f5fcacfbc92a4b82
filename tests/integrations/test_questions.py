"""The steps that take the place of LangChain's and LlamaIndex's call to condense a question."""

import asyncio

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnableLambda
from llama_index.core.chat_engine import CondensePlusContextChatEngine
from llama_index.core.llms import ChatMessage, MockLLM
from llama_index.core.memory import ChatMemoryBuffer, Memory
from llama_index.core.retrievers import BaseRetriever, TransformRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from corefer import InputError
from corefer.integrations.langchain import CoreferStandalone
from corefer.integrations.llamaindex import CoreferQueryTransform

FIRST, ANSWER, QUESTION = "Who is Maria Lopez?", "A baker.", "Where was she born?"
RESOLVED = "Where was Maria Lopez born?"
FOREIGN = "¿Y dónde nació ella, y en qué año abrió la panadería de la que todos hablan en el pueblo?"
HISTORY = [HumanMessage(FIRST, name="Ann"), AIMessage(ANSWER)]
INDEX_HISTORY = [ChatMessage(FIRST), ChatMessage(ANSWER, role="assistant")]


@pytest.mark.parametrize(
    "given",
    [
        {"chat_history": HISTORY, "input": QUESTION},
        {"chat_history": [(FIRST, ANSWER)], "question": QUESTION},
        {"history": [("human", FIRST), ("ai", ANSWER)], "input": [HumanMessage(QUESTION)]},
        {"messages": [*HISTORY, HumanMessage(QUESTION)]},
        [*HISTORY, QUESTION],
        ChatPromptTemplate([*HISTORY, ("human", "{q}")]).invoke({"q": QUESTION}),
    ],
)
def test_the_inputs_of_langchains_chains(given):
    assert CoreferStandalone(threads=1).invoke(given) == RESOLVED


def test_a_chain_searches_for_the_whole_question_however_it_is_called(en):
    chain = CoreferStandalone(field="query", threads=1) | RunnableLambda(lambda query: [query])
    given = {"chat_history": HISTORY, "input": QUESTION}
    expected = [en.standalone([("user", FIRST), ("assistant", ANSWER), ("user", QUESTION)]).query]
    assert asyncio.run(chain.ainvoke(given)) == next(chain.stream(given)) == expected
    assert chain.batch([given, {"chat_history": [], "input": FIRST}]) == [expected, [FIRST]]


def test_langchains_fallback_gets_only_what_is_unresolved():
    async def awaited(given):
        return f"async {len(given['chat_history'])}"

    condense = CoreferStandalone(fallback=RunnableLambda(lambda given: "sync", awaited), threads=1)
    assert condense.invoke({"chat_history": HISTORY, "input": QUESTION}) == RESOLVED
    unresolved = {"chat_history": HISTORY, "input": FOREIGN}
    assert (condense.invoke(unresolved), asyncio.run(condense.ainvoke(unresolved))) == ("sync", "async 2")


@pytest.mark.parametrize(
    ("given", "cause"), [({"query": "a"}, "it has: query"), ({"input": "a", "chat_history": "Human: b"}, "not str")]
)
def test_what_langchains_step_refuses(given, cause):
    with pytest.raises(InputError, match=cause):
        CoreferStandalone().invoke(given)


class Recording(BaseRetriever):
    def __init__(self):
        super().__init__()
        self.asked = []

    def _retrieve(self, query_bundle):
        self.asked.append((query_bundle.query_str, *query_bundle.embedding_strs))
        return [NodeWithScore(node=TextNode(text="Lima"))]


class Counting(MockLLM):
    calls: int = 0

    def complete(self, *arguments, **options):
        self.calls += 1
        return super().complete(*arguments, **options)


@pytest.mark.parametrize("kind", [Memory, ChatMemoryBuffer])
@pytest.mark.parametrize("awaited", [False, True])
def test_a_chat_engine_calls_its_language_model_only_to_answer(kind, awaited):
    memory, index, llm = kind.from_defaults(chat_history=list(INDEX_HISTORY)), Recording(), Counting(max_tokens=2)
    retriever = TransformRetriever(index, CoreferQueryTransform(memory, threads=1))
    engine = CondensePlusContextChatEngine.from_defaults(retriever, llm=llm, memory=memory, skip_condense=True)
    asyncio.run(engine.achat(QUESTION)) if awaited else engine.chat(QUESTION)
    assert (index.asked, llm.calls) == ([(RESOLVED, RESOLVED)], 1)


def test_a_query_transform_with_the_history_in_its_metadata():
    transform = CoreferQueryTransform(fallback=Constant(), threads=1)
    metadata = {"chat_history": INDEX_HISTORY}
    assert transform(QueryBundle(QUESTION, embedding=[1.0]), metadata) == QueryBundle(RESOLVED)
    assert transform(QueryBundle(FIRST, embedding=[1.0]), {"chat_history": []}).embedding == [1.0]
    assert transform(FOREIGN, metadata).query_str == "fallback with 2"
    with pytest.raises(InputError, match="there is no history"):
        transform(QUESTION)
    with pytest.raises(InputError, match="field 'text'"):
        CoreferQueryTransform(field="text")


class Constant(CoreferQueryTransform):
    def _run(self, query_bundle, metadata):
        return QueryBundle(f"fallback with {len(metadata['chat_history'])}")
