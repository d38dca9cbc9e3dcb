// A dialect that permscope knows only from accelerator.rules.
func.func @main(%x: tensor<2x8x8xf32>) -> tensor<2x8x8xf32> {
  %a = "acc.permute"(%x) {order = [2, 0, 1]} : (tensor<2x8x8xf32>) -> tensor<8x2x8xf32>
  %b = acc.gelu %a : tensor<8x2x8xf32>
  %c = "acc.softmax"(%b) {axis = -1 : i64} : (tensor<8x2x8xf32>) -> tensor<8x2x8xf32>
  %d = "acc.flip"(%c) {first = 0, second = 1} : (tensor<8x2x8xf32>) -> tensor<2x8x8xf32>
  %e = "acc.flip"(%d) {first = 1, second = 2} : (tensor<2x8x8xf32>) -> tensor<2x8x8xf32>
  return %e : tensor<2x8x8xf32>
}
