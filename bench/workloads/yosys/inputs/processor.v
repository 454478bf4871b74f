// A single-cycle processor for the integer instructions of RISC-V, with whole-word loads and stores.
module alu (input [2:0] operation, input variant, input [31:0] a, b, output reg [31:0] result);
  wire signed [31:0] arithmetic = $signed(a) >>> b[4:0];
  always @* case (operation)
    0: result = variant ? a - b : a + b;
    1: result = a << b[4:0];
    2: result = $signed(a) < $signed(b);
    3: result = a < b;
    4: result = a ^ b;
    5: result = variant ? arithmetic : a >> b[4:0];
    6: result = a | b;
    7: result = a & b;
  endcase
endmodule

module processor (input clock, reset, input [31:0] word, loaded,
                  output reg [31:0] pc, output [31:0] address, stored, output stores);
  localparam LOAD = 0, IMMEDIATE = 4, AUIPC = 5, STORE = 8, REGISTER = 12, LUI = 13, BRANCH = 24, JALR = 25, JAL = 27;
  reg [31:0] registers[0:31];
  wire [4:0] opcode = word[6:2], target = word[11:7];
  wire [2:0] operation = word[14:12];
  wire [31:0] a = word[19:15] ? registers[word[19:15]] : 0, b = word[24:20] ? registers[word[24:20]] : 0;
  wire [31:0] small = {{20{word[31]}}, word[31:20]}, upper = {word[31:12], 12'b0};
  wire [31:0] near = {{20{word[31]}}, word[7], word[30:25], word[11:8], 1'b0};
  wire [31:0] far = {{12{word[31]}}, word[19:12], word[20], word[30:21], 1'b0};
  wire taken = operation[0] ^ (!operation[2] ? a == b : operation[1] ? a < b : $signed(a) < $signed(b));
  wire [31:0] result;

  alu alu (operation, word[30] && (opcode == REGISTER || operation == 5), a, opcode == REGISTER ? b : small, result);
  assign stores = opcode == STORE;
  assign stored = b;
  assign address = a + (stores ? {small[31:5], target} : small);

  always @(posedge clock) begin
    pc <= pc + 4;
    case (opcode)
      LOAD: registers[target] <= loaded;
      IMMEDIATE, REGISTER: registers[target] <= result;
      AUIPC: registers[target] <= pc + upper;
      LUI: registers[target] <= upper;
      BRANCH: if (taken) pc <= pc + near;
      JALR: begin registers[target] <= pc + 4; pc <= address & ~1; end
      JAL: begin registers[target] <= pc + 4; pc <= pc + far; end
    endcase
    if (reset) pc <= 0;
  end
endmodule
