"""The nested procedure, its results and statistics, the model and prediction. All of it is in memory."""
