import { serve } from '../input/second-thread';
import { entryConverter } from './entries';

serve(entryConverter);
