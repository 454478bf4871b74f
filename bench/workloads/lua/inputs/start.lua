print(("%s sums to %d"):format(_VERSION, 1 + 2))
