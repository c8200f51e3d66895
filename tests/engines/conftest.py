import sys
from pathlib import Path

# The cases are a plain module, since new processes run them too.
sys.path.insert(0, str(Path(__file__).parent))
