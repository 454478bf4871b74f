// A serial receiver that queues its bytes and keeps their CRC-32.
module receiver (input clock, reset, line, take, output [7:0] data, output empty, output reg [31:0] crc);
  localparam IDLE = 0, START = 1, BITS = 2, STOP = 3;
  reg [1:0] state;
  reg [3:0] ticks, head, tail;
  reg [2:0] count;
  reg [7:0] shifted, queue[0:15];

  function [31:0] crc_after(input [31:0] before, input [7:0] octet);
    integer i;
    begin
      crc_after = before ^ octet;
      for (i = 0; i < 8; i = i + 1) crc_after = crc_after >> 1 ^ (crc_after[0] ? 32'hEDB88320 : 0);
    end
  endfunction

  assign data = queue[head];
  assign empty = head == tail;

  always @(posedge clock) begin
    ticks <= ticks + 1;
    if (take && !empty) head <= head + 1;
    case (state)
      IDLE: if (!line) begin state <= START; ticks <= 8; end
      START: if (&ticks) begin state <= line ? IDLE : BITS; count <= 0; end
      BITS: if (&ticks) begin
        shifted <= {line, shifted[7:1]};
        count <= count + 1;
        if (&count) state <= STOP;
      end
      STOP: if (&ticks) begin
        queue[tail] <= shifted;
        tail <= tail + 1;
        crc <= crc_after(crc, shifted);
        state <= IDLE;
      end
    endcase
    if (reset) begin state <= IDLE; head <= 0; tail <= 0; crc <= ~0; end
  end
endmodule
