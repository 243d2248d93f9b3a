// The targets of encodings.mlir.
func.func @nibble(%m: memref<5xi8>) -> i4 {
  %c2 = arith.constant 2 : index
  %four = arith.constant 4 : i8
  %byte = memref.load %m[%c2] : memref<5xi8>
  %high = arith.shrui %byte, %four : i8
  %x = arith.trunci %high : i8 to i4
  return %x : i4
}

func.func @clobbers_neighbour(%m: memref<4xi8>, %x: i4) {
  %c1 = arith.constant 1 : index
  %byte = arith.extui %x : i4 to i8
  memref.store %byte, %m[%c1] : memref<4xi8>
  return
}

func.func @flattened(%m: memref<6xf32>, %v: vector<3xf32>) {
  %c3 = arith.constant 3 : index
  vector.store %v, %m[%c3] : memref<6xf32>, vector<3xf32>
  return
}

func.func @drops_carry(%a: vector<2xi32>, %b: vector<2xi32>) -> vector<2xi32> {
  %sum = arith.addi %a, %b : vector<2xi32>
  return %sum : vector<2xi32>
}

memref.global @pair : memref<1xi8> = dense<0x21>
func.func @global() {
  %c0 = arith.constant 0 : index
  %x = arith.constant 0x71 : i8
  %m = memref.get_global @pair : memref<1xi8>
  memref.store %x, %m[%c0] : memref<1xi8>
  return
}

func.func @low_half(%m: memref<?xvector<2xi32>>, %at: index) -> i32 {
  %pair = memref.load %m[%at] : memref<?xvector<2xi32>>
  %low = vector.extract %pair[0] : i32 from vector<2xi32>
  return %low : i32
}
