"""Builds layer.onnx: one layer of DeBERTa-v3-base, without its weights.

python -m bench.grounding.graph
"""

import onnx
import onnx.parser

from evalproc.judges.providers.neural.grounding.deberta import ATTENTION_HEADS, BLOCK, HEAD_WIDTH, LAYER, WIDTH

INNER = 4 * WIDTH
FLOAT, INT8, UINT8 = onnx.TensorProto.FLOAT, onnx.TensorProto.INT8, onnx.TensorProto.UINT8


def dense(name, source):
    """In 8 bits. Each token is scaled by itself, since one scale for all would be set by a few outliers."""
    return f"""
    {name}_sizes = Abs({source})
    {name}_peak = ReduceMax<axes = [1]>({name}_sizes)
    {name}_level = Div({source}, {name}_peak)
    {name}_product = com.microsoft.DynamicQuantizeMatMul({name}_level, {name}_weight, {name}_scale)
    {name}_restored = Mul({name}_product, {name}_peak)
    {name} = Add({name}_restored, {name}_bias)
    """


# The last matrix meets outliers within a token too, so its input is scaled in blocks.
TEXT = f"""
<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
layer (
    float[n, {WIDTH}] tokens, int64[1] kept,
    int64[{ATTENTION_HEADS}, n, n] distance, int64[{ATTENTION_HEADS}, n, n] distance_back,
    float[{ATTENTION_HEADS}, {HEAD_WIDTH}, m] distance_keys,
    float[{ATTENTION_HEADS}, {HEAD_WIDTH}, m] distance_queries
) => (float[k, {WIDTH}] result)
<
    int64[4] by_head = {{-1, 3, {ATTENTION_HEADS}, {HEAD_WIDTH}}}, int64[2] by_token = {{-1, {WIDTH}}},
    int64[1] start = {{0}}, int64 first = {{0}}, int64 second = {{1}}, int64 third = {{2}},
    float damping = {{{(3 * HEAD_WIDTH) ** -0.5}}}
>
{{
    {dense("attend", "tokens")}
    split = Reshape(attend, by_head)
    heads = Transpose<perm = [1, 2, 0, 3]>(split)
    queries = Gather(heads, first)
    keys = Gather(heads, second)
    values = Gather(heads, third)
    by_content = com.microsoft.FusedMatMul<transB = 1>(queries, keys)
    to_distances = MatMul(queries, distance_keys)
    by_query = GatherElements<axis = 2>(to_distances, distance)
    from_distances = MatMul(keys, distance_queries)
    by_key_back = GatherElements<axis = 2>(from_distances, distance_back)
    by_key = Transpose<perm = [0, 2, 1]>(by_key_back)
    scores = Sum(by_content, by_query, by_key)
    damped = Mul(scores, damping)
    attention = Softmax(damped)
    mixed = MatMul(attention, values)
    mixed_by_token = Transpose<perm = [1, 0, 2]>(mixed)
    joined = Reshape(mixed_by_token, by_token)
    joined_kept = Slice(joined, start, kept)
    tokens_kept = Slice(tokens, start, kept)
    {dense("merge", "joined_kept")}
    attended = Add(merge, tokens_kept)
    middle = LayerNormalization<epsilon = 1e-7>(attended, middle_weight, middle_bias)
    {dense("widen", "middle")}
    active = com.microsoft.Gelu(widen)
    narrow_product = com.microsoft.MatMulNBits<
        K = {INNER}, N = {WIDTH}, bits = 8, block_size = {BLOCK}, accuracy_level = 4
    >(active, narrow_weight, narrow_scale)
    narrow = Add(narrow_product, narrow_bias)
    summed = Add(narrow, middle)
    result = LayerNormalization<epsilon = 1e-7>(summed, result_weight, result_bias)
}}
"""


def weights():
    """The name, type and shape of each."""
    for name, width in {"attend": 3 * WIDTH, "merge": WIDTH, "widen": INNER}.items():
        yield f"{name}_weight", INT8, [WIDTH, width]
        yield f"{name}_scale", FLOAT, [width]
        yield f"{name}_bias", FLOAT, [width]
    yield "narrow_weight", UINT8, [WIDTH, INNER // BLOCK, BLOCK]
    yield "narrow_scale", FLOAT, [WIDTH * INNER // BLOCK]
    for name in ("narrow_bias", "middle_weight", "middle_bias", "result_weight", "result_bias"):
        yield name, FLOAT, [WIDTH]


def build():
    model = onnx.parser.parse_model(TEXT)
    for name, kind, shape in weights():
        blank = model.graph.initializer.add(name=name, data_type=kind, dims=shape)
        blank.data_location = onnx.TensorProto.EXTERNAL
        blank.external_data.add(key="location", value="given-at-load")
    return model.SerializeToString()


if __name__ == "__main__":
    LAYER.write_bytes(build())
