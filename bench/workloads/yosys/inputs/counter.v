module counter (input clock, reset, output reg [7:0] count);
  always @(posedge clock) count <= reset ? 0 : count + 1;
endmodule
