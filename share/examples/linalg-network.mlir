// A layer as PyTorch has it, in NCHW, inside a model that takes and gives NHWC.
#all = affine_map<(n, c, h, w) -> (n, c, h, w)>
func.func @main(%image: tensor<1x8x8x2xf32>, %bias: tensor<2xf32>) -> tensor<1x4x4x2xf32> {
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[[[1.0, 0.0], [0.5, 2.0]], [[0.0, 1.0], [3.0, 0.0]]], [[[2.0, 1.0], [0.0, 0.0]], [[1.5, 0.0], [0.0, 1.0]]]]> : tensor<2x2x2x2xf32>
  %full = tensor.empty() : tensor<1x2x8x8xf32>
  %in = linalg.transpose ins(%image : tensor<1x8x8x2xf32>) outs(%full : tensor<1x2x8x8xf32>) permutation = [0, 3, 1, 2]
  %padded = tensor.pad %in low[0, 0, 0, 0] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : tensor<1x2x8x8xf32> to tensor<1x2x9x9xf32>
  %biased = linalg.broadcast ins(%bias : tensor<2xf32>) outs(%full : tensor<1x2x8x8xf32>) dimensions = [0, 2, 3]
  %conv = linalg.conv_2d_nchw_fchw ins(%padded, %weights : tensor<1x2x9x9xf32>, tensor<2x2x2x2xf32>) outs(%biased : tensor<1x2x8x8xf32>) -> tensor<1x2x8x8xf32>
  %relu = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%conv : tensor<1x2x8x8xf32>) outs(%full : tensor<1x2x8x8xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %positive = arith.maximumf %x, %zero : f32
    linalg.yield %positive : f32
  } -> tensor<1x2x8x8xf32>
  %half = tensor.empty() : tensor<1x2x4x4xf32>
  %least = linalg.fill ins(%zero : f32) outs(%half : tensor<1x2x4x4xf32>) -> tensor<1x2x4x4xf32>
  %window = tensor.empty() : tensor<2x2xf32>
  %pool = linalg.pooling_nchw_max {strides = dense<2> : vector<2xi64>} ins(%relu, %window : tensor<1x2x8x8xf32>, tensor<2x2xf32>) outs(%least : tensor<1x2x4x4xf32>) -> tensor<1x2x4x4xf32>
  %result = tensor.empty() : tensor<1x4x4x2xf32>
  %out = linalg.transpose ins(%pool : tensor<1x2x4x4xf32>) outs(%result : tensor<1x4x4x2xf32>) permutation = [0, 2, 3, 1]
  return %out : tensor<1x4x4x2xf32>
}
