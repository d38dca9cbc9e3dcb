// Two layers of attention scores, as a PyTorch exporter writes them. `transposes` says why most of
// its transposes stay, and `axis %heads0 2` follows the sequence axis.
func.func @main(%x: tensor<1x16x64xf32>, %wq0: tensor<64x64xf32>, %wq1: tensor<64x64xf32>) -> tensor<1x16x64xf32> {
  %w0 = stablehlo.transpose %wq0, dims = [1, 0] : (tensor<64x64xf32>) -> tensor<64x64xf32> loc(#query0)
  %q0 = "npu.linear"(%x, %w0) : (tensor<1x16x64xf32>, tensor<64x64xf32>) -> tensor<1x16x64xf32> loc(#query0)
  %split0 = stablehlo.reshape %q0 : (tensor<1x16x64xf32>) -> tensor<1x16x4x16xf32> loc(#heads0)
  %heads0 = stablehlo.transpose %split0, dims = [0, 2, 1, 3] : (tensor<1x16x4x16xf32>) -> tensor<1x4x16x16xf32> loc(#heads0)
  %scores0 = stablehlo.dot_general %heads0, %heads0, batching_dims = [0, 1] x [0, 1], contracting_dims = [3] x [3] : (tensor<1x4x16x16xf32>, tensor<1x4x16x16xf32>) -> tensor<1x4x16x16xf32> loc(#heads0)
  %back0 = stablehlo.transpose %scores0, dims = [0, 2, 1, 3] : (tensor<1x4x16x16xf32>) -> tensor<1x16x4x16xf32> loc(#merge0)
  %y0 = stablehlo.reshape %back0 : (tensor<1x16x4x16xf32>) -> tensor<1x16x64xf32> loc(#merge0)
  %w1 = stablehlo.transpose %wq1, dims = [1, 0] : (tensor<64x64xf32>) -> tensor<64x64xf32> loc(#query1)
  %q1 = "npu.linear"(%y0, %w1) : (tensor<1x16x64xf32>, tensor<64x64xf32>) -> tensor<1x16x64xf32> loc(#query1)
  %split1 = stablehlo.reshape %q1 : (tensor<1x16x64xf32>) -> tensor<1x16x4x16xf32> loc(#heads1)
  %heads1 = stablehlo.transpose %split1, dims = [0, 2, 1, 3] : (tensor<1x16x4x16xf32>) -> tensor<1x4x16x16xf32> loc(#heads1)
  %scores1 = stablehlo.dot_general %heads1, %heads1, batching_dims = [0, 1] x [0, 1], contracting_dims = [3] x [3] : (tensor<1x4x16x16xf32>, tensor<1x4x16x16xf32>) -> tensor<1x4x16x16xf32> loc(#heads1)
  %back1 = stablehlo.transpose %scores1, dims = [0, 2, 1, 3] : (tensor<1x4x16x16xf32>) -> tensor<1x16x4x16xf32> loc(#merge1)
  %y1 = stablehlo.reshape %back1 : (tensor<1x16x4x16xf32>) -> tensor<1x16x64xf32> loc(#merge1)
  return %y1 : tensor<1x16x64xf32>
}
#query0 = loc("layer0.query"("model.py":21:12))
#heads0 = loc("layer0.heads"("model.py":22:12))
#merge0 = loc("layer0.merge"("model.py":25:15))
#query1 = loc("layer1.query"("model.py":21:12))
#heads1 = loc("layer1.heads"("model.py":22:12))
#merge1 = loc("layer1.merge"("model.py":25:15))
